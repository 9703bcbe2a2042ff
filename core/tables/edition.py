"""The edition of the rules by which a table is read and advised on.

Saved experiments, links and open tabs hold a file and a recipe, and must go on giving the same model. So a
recipe names its edition, and a rule that changes what some file gives applies only from its edition on.
"""

EDITION = 2
