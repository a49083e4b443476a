"""The ways into a new game."""

from ..game import fresh_seed, setup_for
from ..match import Match
from ..match.participants import FLAWLESS, Participant
from ..modes import Rules
from ..storage.session import Facts, Session
from .context import Context
from .navigation import COUNTDOWN_BEATS, Begin


def me(context: Context) -> Participant:
    return Participant(context.settings.name)


def new_game(context: Context, rules: Rules) -> Begin:
    if rules.name in context.modes:
        context.preferences.change("last_mode", rules.name)
    return Begin(Session.begin(rules, setup_for(rules, handling=context.settings.handling), me(context)))


def bots_game(context: Context, rules: Rules) -> Begin:
    setup = setup_for(rules, handling=context.settings.handling)
    return Begin(Session.begin(rules, setup, Participant(bot=FLAWLESS)))


def again(context: Context, session: Session, beats: int = COUNTDOWN_BEATS) -> Begin:
    """The same mode and start, with new pieces unless the player chose the seed."""
    match, facts = session
    if facts.from_replay and match.rules.name in context.modes:
        return new_game(context, context.preferences.remembered(context.modes[match.rules.name]))
    first = match.rounds[0].games[facts.seat].setup
    seed = first.seed if facts.fixed_seed else fresh_seed()
    setup = first._replace(seed=seed, handling=context.settings.handling)
    players = [me(context) if session.people == [n] else who for n, who in enumerate(match.participants)]
    fresh = Facts(
        seat=facts.seat,
        assisted=facts.from_replay or setup.start.is_prepared,
        from_replay=facts.from_replay,
        fixed_seed=facts.fixed_seed,
    )
    return Begin(Session(Match.begin(match.rules, setup, players), fresh), beats)
