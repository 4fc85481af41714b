//! An object pool, so that working space is allocated once for each thread and not for each use.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Items that threads borrow. An item keeps whatever its last borrower left in it.
pub struct Pool<T>(Mutex<Vec<T>>);

/// A borrowed item, which goes back to its pool when this is dropped.
pub struct Pooled<'a, T> {
    pool: &'a Pool<T>,
    /// It is `None` only while this is dropped.
    item: Option<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// Borrows an idle item, or makes one if all are in use.
    pub fn borrow_or(&self, make: impl FnOnce() -> T) -> Pooled<'_, T> {
        let idle = self.idle().pop();
        Pooled {
            pool: self,
            item: Some(idle.unwrap_or_else(make)),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Deref for Pooled<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.item.as_ref().expect("it has not been dropped")
    }
}

impl<T> DerefMut for Pooled<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.item.as_mut().expect("it has not been dropped")
    }
}

impl<T> Drop for Pooled<'_, T> {
    fn drop(&mut self) {
        self.pool.idle().extend(self.item.take());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_lent_again_only_after_it_has_come_back() {
        let pool = Pool::default();
        let mut first = pool.borrow_or(|| 1);
        assert_eq!(*pool.borrow_or(|| 2), 2);

        *first += 10;
        drop(first);
        assert_eq!(*pool.borrow_or(|| 3), 11);
    }
}
