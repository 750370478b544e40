"""A grammar linter and fixer for English and Chinese."""

from typing import TYPE_CHECKING

from gecfix.errors import GecfixError

__version__ = "0.1.0"
__all__ = ["Checker", "Finding", "GecfixError", "__version__"]

if TYPE_CHECKING:
    from gecfix.checker import Checker
    from gecfix.finding import Finding
else:
    # Importing on first access keeps `gecfix --help` fast. Type checkers do not see this
    # function, so they still report a misspelled attribute.
    def __getattr__(name):
        match name:
            case "Checker":
                from gecfix.checker import Checker

                return Checker
            case "Finding":
                from gecfix.finding import Finding

                return Finding
        raise AttributeError(f"module 'gecfix' has no attribute '{name}'")

    def __dir__():
        return sorted({*globals(), *__all__})
