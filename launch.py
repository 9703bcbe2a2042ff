"""The `boundary-lab` command."""

import argparse
import io
import os
import secrets
import sys
from pathlib import Path

from streamlit.web import cli

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike on a projector


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="boundary-lab",
        description="See how classic machine learning works by moving it.",
        epilog="Behind a proxy, set BOUNDARY_LAB_ADDRESS to the address that visitors use. "
        "Other options go to Streamlit, such as --server.port=8600.",
        allow_abbrev=False,
    )
    audience = parser.add_mutually_exclusive_group()
    audience.add_argument(
        "--classroom", action="store_true", help="open the app to the network, for those who have its code"
    )
    audience.add_argument("--public", action="store_true", help="open the app to the network, with no code")
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        type=Path,
        metavar="FILE.py",
        help="give the estimator in this file a page; may be repeated",
    )
    options, for_streamlit = parser.parse_known_args()
    for file in options.model:
        if not file.is_file():
            parser.error(f"There is no file {file}")
    if options.model:
        os.environ["BOUNDARY_LAB_MODELS"] = os.pathsep.join(str(file.resolve()) for file in options.model)
    code = os.environ.get("BOUNDARY_LAB_CODE")
    if options.classroom:
        os.environ["BOUNDARY_LAB_CODE"] = code or "".join(secrets.choice(CODE_LETTERS) for _ in range(10))
    if options.public:
        if code:
            parser.error("BOUNDARY_LAB_CODE is set. Unset it for --public, or use --classroom.")
        os.environ["BOUNDARY_LAB_PUBLIC"] = "1"
    if options.classroom or options.public:
        # Streamlit's own welcome would ask an outside host for this machine's public address.
        for_streamlit = ["--server.address=0.0.0.0", "--logger.hideWelcomeMessage=true", *for_streamlit]
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # the announcement has Chinese
    cli.main(
        ["run", str(Path(__file__).with_name("app.py")), *for_streamlit],
        prog_name=parser.prog,
        windows_expand_args=False,
    )


if __name__ == "__main__":
    main()
