"""``python -m regluon`` is the ``regluon`` command."""

from regluon.cli import main

if __name__ == "__main__":
    main()
