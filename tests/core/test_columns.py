import numpy as np
import pandas as pd
import pytest

from core import C45Classifier, ID3Classifier, KNNClassifier, LogisticRegression, TreeClassifier


@pytest.mark.parametrize("dtype", ["str", "category"])
@pytest.mark.parametrize(
    "model", [KNNClassifier(1), LogisticRegression(1), TreeClassifier(), ID3Classifier(), C45Classifier()]
)
def test_text_that_every_training_row_lacks_is_an_unseen_category(model, dtype):
    table = pd.DataFrame({"x": np.arange(9.0), "note": pd.Series([None] * 8 + ["late"], dtype=dtype)})
    model.fit(table[:8], [0] * 4 + [1] * 4)
    assert model.predict(table[8:]).tolist() == [1]
