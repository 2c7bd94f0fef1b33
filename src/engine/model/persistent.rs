//! The only module that names `im`. It is no longer maintained, so only its `Vector` is used, and
//! never its `append`, `truncate` or ordered collections, which have known faults.

use std::sync::Arc;

/// A list whose clones share their contents.
pub(crate) type Shared<T> = im::Vector<T>;

/// Changes one item, copying it first if a fork still holds it.
pub(crate) fn edit<T: Clone>(list: &mut Shared<Arc<T>>, index: usize) -> &mut T {
    Arc::make_mut(&mut list[index])
}

pub(crate) fn remove_item<T: Clone + PartialEq>(list: &mut Shared<T>, item: &T) {
    if let Some(at) = list.index_of(item) {
        list.remove(at);
    }
}
