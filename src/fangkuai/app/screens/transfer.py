"""An export or an import under way, and then what came of it."""

from ...errors import FangkuaiError
from ...steps import Job
from .. import texts
from ..context import Context
from ..navigation import Close
from ..page_screen import PageScreen
from ..texts import _
from ..view import Block, Item, Page, Paragraph


class Transfer(PageScreen):
    """Leaving it stops the work, which is safe at any step."""

    thinking_seconds = 0.03
    works_unwatched = True

    def __init__(self, context: Context, title: str, work: Job[list[str]]) -> None:
        super().__init__(context)
        self._title = title
        self._work = work
        self._percent = 0
        self._outcome: list[Block] | None = None

    @property
    def busy(self) -> bool:
        return self._outcome is None

    def think(self) -> None:
        try:
            share = next(self._work)
        except StopIteration as done:
            self._end(
                [Paragraph(line, "quiet" if number else "text") for number, line in enumerate(done.value)]
            )
        except (FangkuaiError, OSError) as error:
            reason = getattr(error, "strerror", error)
            self._end([Paragraph(texts.printable(_("It failed: {reason}", reason=reason)), "bad")])
        else:
            if share is not None and int(share * 100) != self._percent:
                self._percent = int(share * 100)
                self.refresh()

    def build(self) -> Page:
        if self._outcome is None:
            progress = Item(_("Working..."), value=f"{self._percent}%", fraction=self._percent / 100)
            return Page(self._title, (progress,), (Item(_("Stop"), Close),))
        return Page(self._title, tuple(self._outcome), (Item(_("OK"), Close),))

    def close(self) -> None:
        self._work.close()

    def _end(self, outcome: list[Block]) -> None:
        self._outcome = outcome
        self.context.reload()
        self.refresh()
