//! The lints. To add one, write its file and list it here.

mod as_enters_as_trigger;
pub(super) mod attached_on_non_attachment;
mod duplicate_card;
mod impossible_filter;
mod incomplete_frame;
mod misplaced_subtype;
mod misplaced_use;
mod never_paid;
mod never_tapped_for_mana;
pub(super) mod spelt_out_keyword;
mod tap_without_permanent;
mod undefined_mana;
mod undefined_x;
mod unknown_lint;
pub(super) mod unused_allow;
mod unused_binding;
mod unused_link;
mod wrong_active_zone;

use super::Lint;

pub(super) const ALL: &[Lint] = &[
    as_enters_as_trigger::LINT,
    attached_on_non_attachment::LINT,
    duplicate_card::LINT,
    impossible_filter::LINT,
    incomplete_frame::LINT,
    misplaced_subtype::LINT,
    misplaced_use::LINT,
    never_paid::LINT,
    never_tapped_for_mana::LINT,
    spelt_out_keyword::LINT,
    tap_without_permanent::LINT,
    undefined_mana::LINT,
    undefined_x::LINT,
    unknown_lint::LINT,
    unused_allow::LINT,
    unused_binding::LINT,
    unused_link::LINT,
    wrong_active_zone::LINT,
];

pub(super) fn codes() -> impl Iterator<Item = &'static str> {
    let printed = super::catalog::printed::ALL.iter();
    ALL.iter().map(|lint| &lint.entry).chain(printed).map(|entry| entry.code)
}
