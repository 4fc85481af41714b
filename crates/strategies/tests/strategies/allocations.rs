#![allow(unsafe_code, reason = "only an allocator can count allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::support::{CLASSIC, Table, rules};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` had the pointer from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_game_of_a_simple_strategy_allocates_nothing() {
    for label in ["random", "adjacency-tactics", "parity-hunt", "density"] {
        for text in [CLASSIC, "26x20 5,4,4,2,1 none every-hit salvo"] {
            let mut table = Table::new(label, &rules(text)).unwrap();
            let before = ALLOCATIONS.get();
            assert!(before > 0);
            table.mean_shots(10);
            assert_eq!(ALLOCATIONS.get(), before, "{label} on {text}");
        }
    }
}
