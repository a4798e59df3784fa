//! The uses of a name that are no other edge.

use super::{EdgeType, check, check_lines};

const USES: &[EdgeType] = &[EdgeType::Reference];

#[test]
fn in_scripts() {
    check_lines(
        USES,
        "
//- lib.ts
export const load = () => {}, LIMIT = 3
export enum State { Open }
export class Book { title = ''; static blank: Book } // => Book
export interface Row { id: number }
//- a.ts
import { load as fetch, LIMIT, State, Book, type Row } from './lib'
export { fetch }
export const options = { queryFn: fetch } // => load
function f(book: Book, row: Row) {
  fetch()
  const local = LIMIT // => LIMIT
  use(local)
  ;(local ? fetch : use)() // => load
  State.Open // => State State.Open
  book.title // => Book.title
  const { id } = row // => Row.id
  const rows: Row[] = [] // => Row
  row instanceof Book // => Book
}
function shadowed(LIMIT) { return LIMIT }
//- b.js
const { load } = require('./lib') // => load
setTimeout(load) // => load
",
    );
}

#[test]
fn in_vue_templates() {
    check_lines(
        USES,
        r#"
//- lib.js
export const LIMIT = 3
//- Grid.vue
//- Page.vue
<script setup>
import { LIMIT } from './lib'
import Grid from './Grid.vue'
</script>
<template>
  <p>{{ LIMIT }}</p> <!-- => LIMIT -->
  <p v-for="LIMIT in []">{{ LIMIT }}</p>
  <component :is="dense ? Grid : 'p'" /> <!-- => Grid -->
  <p :title="not code" />
</template>
//- Old.vue
<template>
  <p :title="total" /> <!-- => Old.total -->
  <p v-for="total in []">{{ total }}</p>
</template>
<script>
export default {
  computed: { total() {}, twice() { return this.total * 2 } }, // => Old.total
}
</script>
"#,
    );
}

#[test]
fn in_python() {
    check_lines(
        USES,
        "
//- lib.py
LIMIT = 3
def grind(): ...
class Book:
    title = ''
//- a.py
import lib
from lib import LIMIT, Book
patterns = [path('', lib.grind)]  # => grind
def f(book: Book, given=Depends(lib.grind)):  # => grind
    lib.grind()
    local = LIMIT  # => LIMIT
    use(local)
    f'{book.title}'  # => Book.title
    others: list[Book] = []  # => Book
def shadowed(LIMIT): return LIMIT
",
    );
}

#[test]
fn in_go() {
    check_lines(
        USES,
        "
//- go.mod
module m
//- lib.go
package m
const Limit = 3
type Book struct{ Title string }
func (Book) Lend() {}
//- a.go
package m
type Shelf struct{ first Book } // => Book
func f(book Book, any any) int {
    book.Lend()
    later := book.Lend // => Book.Lend
    use(later)
    _ = Book{Title: \"\"} // => Book.Title
    _ = any.(Book) // => Book
    switch Limit := any.(type) { default: use(Limit) }
    return Limit // => Limit
}
",
    );
}

#[test]
fn a_variable_owns_the_uses_in_its_value() {
    let tree = "
//- a.py
def view(): ...
patterns = [view]
//- a.ts
interface Store { save(): void }
const store: Store = { save() {} }
function f() { store.save() }
";
    let expected = "a.patterns reference a.view
        a.ts#store reference a.ts#Store
        a.ts#f reference a.ts#store
        a.ts#f reference a.ts#store.save";
    check(USES, tree, expected);
}
