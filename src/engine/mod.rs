//! The interpreter. It knows the IR and nothing before it, and reads no file, clock or outside
//! randomness.
//!
//! The rules are written in direct style. `ask(..)?` suspends when no answer is recorded, and the
//! host resumes by replaying the current step from its checkpoint.

mod ask;
mod events;
mod external;
mod hidden;
mod layers;
mod mana;
mod model;
mod refresh;
mod rules;
mod run;
mod script;
mod search;

pub(crate) use external::HostCall;
pub(crate) use model::*;
pub use model::{Choice, Decision, ObjectId, Pick, PlayerId, Question, Thing, Way};
pub(crate) use rules::{Placement, Position, Seat};
pub(crate) use run::{Driver, Progress};

use crate::ir::{NodeId, Program};
use crate::text::Span;
use std::cell::Cell;

/// Why the rules stopped running.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A player must decide something.
    Ask(Box<Decision>),
    /// A script needs the result of one of the host's functions.
    Call(Box<HostCall>),
    /// The answerer gave up.
    Unanswered,
    /// What is being tried cannot be done (733).
    Illegal(Illegal),
    /// A trial has got far enough to know that it would succeed.
    Feasible,
    GameOver,
    Fault(Box<Fault>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Illegal {
    pub reason: &'static str,
    /// Other targets, or a greater X, would not help.
    pub unaffordable: bool,
}

/// A budget ran out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub message: &'static str,
    /// The object and the code that were running.
    pub place: Option<(ObjectId, Span)>,
}

pub(crate) type Run<T> = Result<T, Stop>;

fn illegal<T>(reason: &'static str) -> Run<T> {
    Err(Stop::Illegal(Illegal { reason, unaffordable: false }))
}

fn unaffordable<T>(reason: &'static str) -> Run<T> {
    Err(Stop::Illegal(Illegal { reason, unaffordable: true }))
}

/// What a host wants to be asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Asks {
    /// Questions with one legal answer.
    pub forced: bool,
    /// Coins and dice.
    pub chance: bool,
    /// Which mana abilities pay a cost.
    pub payment: bool,
    /// Leaves mana abilities out of what a player with priority is offered.
    pub no_floating: bool,
    /// In tests, turns the caches and shortcuts off, to compare with.
    pub plain: bool,
}

/// A recorded reply to a decision.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Choice(Choice),
    /// The only legal answer.
    Forced(Choice),
    Concede(PlayerId),
    /// What this player does not know is dealt afresh from a seed, and the question stands.
    Resample(PlayerId, u64),
    /// What one of the host's functions gave.
    Host(Value),
}

impl Reply {
    /// The reply that takes one of a decision's options.
    pub fn to(decision: &Decision, option: usize) -> Option<Reply> {
        let choice = decision.options.get(option)?.clone();
        Some(if decision.options.len() == 1 {
            Reply::Forced(choice)
        } else {
            Reply::Choice(choice)
        })
    }
}

/// Answers a decision at once, so that the step need not be replayed. It may borrow the state and
/// the replies so far. With `None` the game stops.
pub(crate) type Answerer<'a> =
    &'a mut dyn FnMut(&mut State, &mut Vec<Reply>, Decision) -> Option<Reply>;

/// How deeply events may cause events, well within a thread's stack.
const MAX_DEPTH: u32 = 48;
/// How deeply scripts may call scripts. Only code that is kept in a link can call itself.
const MAX_CALLS: u32 = 200;
/// The stack that scripts may take at the default `nesting`, of a thread's usual 2 MiB.
const STACK_BYTES: usize = 5 << 18;
/// Of the objects that a game may hold, one in this many may be a permanent at one time.
const OBJECTS_FOR_A_PERMANENT: usize = 20;

/// Runs the rules on a state, for one step.
pub(crate) struct Engine<'a> {
    catalog: &'a Catalog,
    program: &'a Program,
    pub state: State,
    asks: Asks,
    /// The replies of this step: first those to replay, then the forced ones as they come.
    pub replies: Vec<Reply>,
    replayed: usize,
    /// How many decisions players have made, replayed ones included.
    decided: usize,
    /// Who has conceded during this step.
    conceded: Vec<PlayerId>,
    pub answerer: Option<Answerer<'a>>,
    /// Two for each seat: without sorcery timing, and with it.
    listed: Vec<rules::Listed>,
    payers: [Option<Box<rules::Payer>>; MOST_PLAYERS],
    /// A script has read the step or the history, which a version does not cover.
    has_read_time: bool,
    /// A script has read the modes, X or targets of a spell.
    has_read_choices: Cell<bool>,
    /// A filter has read what else is picked.
    has_read_picks: Cell<bool>,
    scratch: Scratch,
    probe: Option<search::Probe>,
    attempt: Option<Box<search::Attempt<'a>>>,
    /// A player's mana sources, while their actions are listed or one question's options tried.
    known_sources: Option<std::rc::Rc<Vec<mana::Source>>>,
    /// What is assumed of "could produce" while its fixed point is sought (106.7).
    producible: Option<mana::Producible>,
    /// Its answers, kept while one player's mana sources are being tried.
    settled_producible: Option<mana::Producible>,
    /// The next sources to be found are kept: each trial of one question starts from the same ones.
    keeps_sources: bool,
    /// The work that is left until the next decision.
    fuel: Cell<usize>,
    stack_start: usize,
}

/// What the rules hold in mind in the middle of a step. A trial forks it along with the state.
#[derive(Clone, Default)]
struct Scratch {
    /// An action that cannot be done in full is illegal, as in a cost.
    strict: bool,
    /// While `Some`, actions add their events here instead of performing them.
    deferred: Option<Vec<Event>>,
    /// The event being replaced; `None` once it has been cancelled.
    replacing: Option<Event>,
    /// The replacement effects that led to whatever happens now (614.5).
    replaced_by: Vec<ListenerKey>,
    /// Effects on "the next time" of damage, which end once all of that batch has met them (615.8).
    spent: Vec<ListenerKey>,
    /// Events that happened to entering permanents, and count once those have entered.
    held: Vec<Event>,
    chosen: Vec<Value>,
    /// The other picks of the choice whose filter is being tested.
    picked: Vec<Value>,
    /// Parts of the damage in hand that have been redirected.
    redirected: Vec<Event>,
    /// How many Phyrexian symbols the last payment paid with life.
    paid_with_life: u32,
    /// What made each mana that the last payment spent, if that is tracked.
    spent_from: Vec<ObjectId>,
    /// Counters that entering permanents have been given, which count as put at once (122.6).
    entering_counters: Vec<Event>,
    /// What replacements of the damage in hand do besides, once it has been dealt (615.5).
    after_damage: Vec<events::AfterDamage>,
    /// The action whose arguments are being worked out, if a choice among them must be possible.
    acting: Option<Bound>,
    /// In a trial of that action, what is chosen.
    supposed_choice: Option<Value>,
    /// What is about to enter the battlefield, and so cannot be chosen as it does (614.13a).
    arriving: Vec<ObjectId>,
    /// An effect has said what the entering permanent is to be attached to.
    host_was_named: bool,
    /// The durations of what is resolving that ended while it was on the stack (611.2b).
    lapsed: Vec<NodeId>,
    /// The targets of what is resolving.
    shares: Vec<Target>,
    /// What `entering`, `the_copy` or `paid_for` means.
    subject: Option<ObjectId>,
    /// The mana ability that is resolving, if its cost had {T} (106.12).
    tapped_for_mana: Option<mana::Tapping>,
    /// How the mana part of a mana ability's cost is met, when the solver is driving.
    feed: Option<mana::Feed>,
    /// The mana abilities that are being activated (605.3c).
    activating: Vec<(ObjectId, u16)>,
    /// What is being paid is part of a larger attempt, which can still fail after it.
    within_attempt: bool,
    /// A card is being looked at as one of its faces.
    is_showing_face: bool,
    /// A cost is being paid.
    paying: bool,
    /// The spell being cast, and the card that it was.
    proposal: Option<(ObjectId, ObjectId)>,
    /// This is a trial or a fork that will be dropped, so the host's functions are not called.
    supposing: bool,
    /// A position is being set up: nothing triggers, and nothing is replaced.
    quiet: bool,
    /// The object and the code that are running, for a fault to name.
    running: Option<(ObjectId, NodeId)>,
    depth: u32,
    /// How many definitions and closures the running code is inside.
    calls: u32,
}

#[inline]
fn stack_position() -> usize {
    let mark = 0u8;
    (&raw const mark).addr()
}

impl<'a> Engine<'a> {
    pub fn new(catalog: &'a Catalog, state: State, asks: Asks, replies: Vec<Reply>) -> Self {
        Engine {
            catalog,
            program: &catalog.program,
            state,
            asks,
            replies,
            replayed: 0,
            decided: 0,
            conceded: Vec::new(),
            answerer: None,
            listed: Vec::new(),
            payers: Default::default(),
            has_read_time: false,
            has_read_choices: Cell::new(false),
            has_read_picks: Cell::new(false),
            scratch: Scratch::default(),
            probe: None,
            attempt: None,
            known_sources: None,
            keeps_sources: false,
            producible: None,
            settled_producible: None,
            fuel: Cell::new(catalog.program.limits.work_per_decision),
            stack_start: stack_position(),
        }
    }

    /// Forgets the replies of the steps that have ended.
    fn begin_step(&mut self) {
        self.replies.drain(..self.replayed);
        self.replayed = 0;
    }

    /// The state and the replies.
    pub fn into_parts(self) -> (State, Vec<Reply>) {
        (self.state, self.replies)
    }

    fn takes_shortcuts(&self) -> bool {
        !(cfg!(test) && self.asks.plain)
    }

    #[cold]
    fn fault<T>(&self, message: &'static str) -> Run<T> {
        let place = self.scratch.running.map(|(object, node)| (object, self.program.span(node)));
        Err(Stop::Fault(Box::new(Fault { message, place })))
    }

    #[inline]
    fn spend_fuel(&self, amount: usize) -> Run<()> {
        match self.take_fuel(amount) {
            Some(()) => Ok(()),
            None => {
                self.fault("the game took more work between two decisions than its budget allows")
            }
        }
    }

    /// The same for a shortcut, which gives up and leaves the fault to the plain way.
    #[inline]
    fn take_fuel(&self, amount: usize) -> Option<()> {
        self.fuel.get().checked_sub(amount).map(|left| self.fuel.set(left))
    }

    /// Runs the body of a definition or a closure.
    fn calling<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.scratch.calls >= MAX_CALLS || self.is_short_of_stack() {
            return self.fault("scripts called each other more deeply than the budget allows");
        }
        self.spend_fuel(1)?;
        self.scratch.calls += 1;
        let result = work(self);
        self.scratch.calls -= 1;
        result
    }

    /// Calls, events and nodes are each bounded, but their product is not small.
    #[inline]
    fn is_short_of_stack(&self) -> bool {
        let used = self.stack_start.abs_diff(stack_position());
        used > STACK_BYTES
            && used / self.program.limits.nesting.max(1)
                > STACK_BYTES / crate::Limits::DEFAULT.nesting
    }

    /// Notes the code for a fault to name, unless it is only something that a card has called.
    fn note_running(&mut self, node: NodeId, context: &Context) {
        if self.scratch.calls == 0 {
            self.scratch.running = Some((context.home.object, node));
        }
    }

    /// Fails a cost or a trial, and is otherwise harmless: an effect does what it can (609.3).
    fn impossible(&self, reason: &'static str) -> Run<()> {
        if self.scratch.strict { unaffordable(reason) } else { Ok(()) }
    }

    /// Runs `work` with one field of the scratch set to `value`, and then puts it back.
    fn with<F, T>(
        &mut self,
        field: fn(&mut Scratch) -> &mut F,
        value: F,
        work: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        let before = std::mem::replace(field(&mut self.scratch), value);
        let result = work(self);
        *field(&mut self.scratch) = before;
        result
    }
}
