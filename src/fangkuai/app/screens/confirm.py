"""A question before something is lost."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..screen import PageScreen
from ..texts import _
from ..view import Item, Page, Paragraph

if TYPE_CHECKING:
    from ..app import App


class Confirm(PageScreen):
    """The safe answer has the focus."""

    def __init__(
        self, app: "App", question: str, detail: str, answer: str, action: Callable[[], object]
    ) -> None:
        super().__init__(app)
        self._page_shown = Page(
            question, (Paragraph(detail), Item(_("Keep it"), app.pop), Item(answer, action))
        )

    def build(self) -> Page:
        return self._page_shown
