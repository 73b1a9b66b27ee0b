//! Comparators that engines treat differently, and sound ones.

use crate::script;

#[test]
fn a_boolean_or_a_comparator_without_zero_is_rejected() {
    script(
        "const later = (a, b) => a.at > b.at;
        export function order(list) {
          list.sort((a, b) => a > b); //~ sort-order
          list.toSorted((a, b) => a.x <= b.x || a.y < b.y); //~ sort-order
          list.sort((a, b) => (a < b ? -1 : 1)); //~ sort-order
          list.sort(function (a, b) { if (a.x < b.x) return -1; return 1; }); //~ sort-order
          list.sort((a, b) => (a > b ? 1 : 0)); //~ sort-order
          list.sort(later); //~ sort-order
        }",
    );
}

#[test]
fn sound_comparators_pass() {
    script(
        "export function order(list, compare) {
          list.sort();
          list.sort(compare);
          list.sort((a, b) => a - b);
          list.sort((a, b) => a.x - b.x || b.y - a.y);
          list.sort((a, b) => (a < b ? -1 : a > b ? 1 : 0));
          list.sort((a, b) => Number(a > b) - Number(a < b));
          list.sort((a, b) => (a > b) - (a < b));
          list.sort((a, b) => { if (a.x !== b.x) return a.x < b.x ? -1 : 1; return a.y - b.y; });
        }",
    );
}
