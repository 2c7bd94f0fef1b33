//! Sets of the words of a closed vocabulary, as bits.

use super::Closed;
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Set<T>(u32, PhantomData<T>);

impl<T> Default for Set<T> {
    fn default() -> Self {
        Set(0, PhantomData)
    }
}

impl<T: Closed> Set<T> {
    pub fn of(member: T) -> Self {
        Set(1 << member.index(), PhantomData)
    }

    pub fn all() -> Self {
        Set((1 << T::ALL.len()) - 1, PhantomData)
    }

    pub fn contains(self, member: T) -> bool {
        self.0 & (1 << member.index()) != 0
    }

    pub fn insert(&mut self, member: T) {
        self.0 |= 1 << member.index();
    }

    pub fn remove(&mut self, member: T) {
        self.0 &= !(1 << member.index());
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = T> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|bits| *bits != 0).map(|bits| T::ALL[bits.trailing_zeros() as usize])
    }

    /// Its member, if it has just one.
    pub fn only(self) -> Option<T> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }

    /// All but the empty one.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        let next = move |bits: &u32| Some(bits.wrapping_sub(1) & self.0);
        let all = std::iter::successors(Some(self.0), next).take_while(|bits| *bits != 0);
        all.map(|bits| Set(bits, PhantomData))
    }
}

impl<T> std::ops::BitOr for Set<T> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Set(self.0 | other.0, PhantomData)
    }
}

impl<T> std::ops::BitOrAssign for Set<T> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<T> std::ops::BitAnd for Set<T> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Set(self.0 & other.0, PhantomData)
    }
}

impl<T: Closed> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Set::default(), |set, member| set | Set::of(member))
    }
}
