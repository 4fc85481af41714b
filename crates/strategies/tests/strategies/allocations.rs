//! The simple strategies play without allocating.

#![allow(unsafe_code, reason = "only an allocator can count allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::support::{CLASSIC, Fixture, rules};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for CountingAllocator {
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
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn a_game_of_a_simple_strategy_allocates_nothing() {
    for label in ["random", "adjacency-tactics", "parity-hunt", "density"] {
        for text in [
            CLASSIC,
            "10x10 5,4,3,3,2 any sunk alternate",
            "26x20 5,4,4,2,1 none every-hit salvo",
        ] {
            let mut fixture = Fixture::new(label, &rules(text)).unwrap();
            let before = ALLOCATIONS.get();
            assert!(before > 0);
            fixture.mean_shots(10);
            assert_eq!(ALLOCATIONS.get(), before, "{label} on {text}");
        }
    }
}
