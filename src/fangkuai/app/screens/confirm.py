"""A question before something is lost."""

from collections.abc import Callable

from ..context import Context
from ..navigation import Close, Next
from ..page_screen import PageScreen
from ..texts import _
from ..view import Item, Page, Paragraph


class Confirm(PageScreen):
    """The safe answer has the focus."""

    def __init__(
        self,
        context: Context,
        question: str,
        detail: str,
        answer: str,
        action: Callable[[], Next],
        refusal: str = "",
    ) -> None:
        super().__init__(context)
        self._page_shown = Page(
            question, (Paragraph(detail), Item(refusal or _("Keep it"), Close), Item(answer, action))
        )

    def build(self) -> Page:
        return self._page_shown
