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
        epilog="Other options go to Streamlit, such as --server.port=8600.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="open the app to the local network, for those who have its link",
    )
    options, for_streamlit = parser.parse_known_args()
    if options.classroom:
        os.environ.setdefault("BOUNDARY_LAB_CODE", "".join(secrets.choice(CODE_LETTERS) for _ in range(10)))
        # Streamlit's own welcome would ask an outside host for this machine's public address.
        for_streamlit = ["--server.address=0.0.0.0", "--logger.hideWelcomeMessage=true", *for_streamlit]
        for_streamlit.append("--server.allowedHosts=*")  # the code guards it instead, under any name
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # the announcement has Chinese and a QR code
    cli.main(
        ["run", str(Path(__file__).with_name("app.py")), *for_streamlit],
        prog_name=parser.prog,
        windows_expand_args=False,
    )


if __name__ == "__main__":
    main()
