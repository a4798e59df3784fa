//! What calls run, where the type of their receiver has to be worked out.

use super::{CALLS, check, check_lines};

#[test]
fn go_generics_results_and_ranges() {
    check_lines(
        CALLS,
        r#"
//- go.mod
module m
//- types.go
package m
import "iter"
type Book struct{}
type Desk struct{}
func (Book) Use() {}
func (Desk) Use() {}
type Box[T any] struct{ item T }
type Shelf struct{ Box[Desk] }
type Books func(yield func(Book) bool)
func Pair() (Book, Desk) { return Book{}, Desk{} }
func All() iter.Seq2[Book, Desk] { return nil }
func First[S ~[]E, E any](all S) E { return all[0] }
func Map[A, B any](all []A, f func(A) B) []B { return nil }
var stock = struct{ First Book }{}
var one, other = Pair()
//- use.go
package m
import ("maps"; "slices"; "sync/atomic")
func (b Box[U]) Open() U { return b.item }
func f(box Box[Book], shelf Shelf, in <-chan Book, by map[Book]Desk, books Books, p *atomic.Pointer[Desk]) {
    box.Open().Use() // => Book.Use
    shelf.Open().Use() // => Desk.Use
    _, second := Pair()
    second.Use() // => Desk.Use
    other.Use() // => Desk.Use
    for b := range in { b.Use() } // => Book.Use
    for b := range by { b.Use() } // => Book.Use
    for _, d := range by { d.Use() } // => Desk.Use
    for _, d := range All() { d.Use() } // => Desk.Use
    for b := range books { b.Use() } // => Book.Use
    First([]Book{}).Use() // => Book.Use
    Map([]Book{}, func(Book) Desk { return second })[0].Use() // => Desk.Use
    slices.Collect(maps.Keys(by))[0].Use() // => Book.Use
    p.Load().Use() // => Desk.Use
    stock.First.Use() // => Book.Use
    type row struct{ desk Desk }
    row{}.desk.Use() // => Desk.Use
}
"#,
    );
}

#[test]
fn go_takes_the_shallowest_member_and_the_ordinary_build() {
    check_lines(
        CALLS,
        r#"
//- go.mod
module m
//- a.go
package m
type Pump struct{}
type Valve struct{}
func (Pump) Stop() {}
func (Valve) Stop() {}
type deep struct{ Pump }
type Alias = Pump
type Line struct { deep; Valve }
type Aliased struct{ Alias }
func f(line Line, aliased Aliased) {
    line.Stop() // => Valve.Stop
    aliased.Stop() // => Pump.Stop
    open().Stop() // => Valve.Stop
}
//- b.go
//go:build !linux || (extra && amd64)

package m
func open() Pump
//- b_windows.go
package m
func open() Pump
//- c.go
//go:build unix && !extra

package m
func open() Valve
"#,
    );
}

#[test]
fn a_method_called_on_a_variable_is_no_call_of_it() {
    let tree = "
//- go.mod
module m
//- a.go
package m
func f() { count.Add(1); handlers[0](); var g Guarded; g.Lock() }
//- b.go
package m
import (\"sync\"; \"sync/atomic\")
var count atomic.Int32
var handlers []func()
type Guarded struct{ sync.Mutex }
//- a.py
from b import HOURS, Stack
def f(stack: Stack): HOURS.keys(); stack.sort()
//- b.py
HOURS = {}
class Stack(list): ...
";
    check(CALLS, tree, "");
}

const PYTHON: &str = "
//- lib.py
class Book:
    def use(self): ...
class Desk:
    def use(self): ...
if __name__ == '__main__':
    from lib import Book
";

#[test]
fn python_narrows_and_joins() {
    let tree = r#"
//- a.py
from typing import TypeGuard, Union
from lib import Book, Desk
Thing = Union[Book, Desk]
def is_desk(it) -> TypeGuard[Desk]: ...
def f(it: Thing, text: Book | str, unknown, flag):
    it.use()  # => Book.use Desk.use
    if isinstance(it, Book):
        it.use()  # => Book.use
    else:
        it.use()  # => Desk.use
    it.use()  # => Book.use Desk.use
    isinstance(text, str) and text.use()
    is_desk(unknown) and unknown.use()  # => Desk.use
    unknown.use()
    match unknown:
        case Book(): unknown.use()  # => Book.use
        case Desk() as desk: desk.use()  # => Desk.use
    if flag:
        made = Book()
    else:
        made = Desk()
    made.use()  # => Book.use Desk.use
    if not isinstance(it, Desk):
        return
    it.use()  # => Desk.use
    assert isinstance(flag.held, Book)
    flag.held.use()  # => Book.use
"#;
    check_lines(CALLS, &[PYTHON, tree].concat());
}

#[test]
fn python_generics_tuples_iterators_and_callbacks() {
    let tree = r#"
//- a.py
from contextlib import contextmanager
from typing import Callable, Generic, Iterator, NamedTuple, TypeVar
from lib import Book, Desk
T = TypeVar("T")
class Box(Generic[T]):
    def __init__(self, item: T): self.item = item
    def __iter__(self) -> Iterator[T]: ...
    def __getitem__(self, key) -> T: ...
class Desks(Box[Desk]):
    def __call__(self) -> Book: ...
class Row(NamedTuple):
    book: Book
    desk: Desk
def make[K](kind: type[K]) -> K: ...
def visit(each: Callable[[Book], None]): ...
def pair(): return Book(), Desk()
@contextmanager
def opened(): yield Desk()
def f(box: Box[Book], desks: Desks, row: Row, by: dict[Book, Desk], books: list[Book]):
    box.item.use()  # => Book.use
    Box(Desk())[0].use()  # => Desk.use
    for it in desks: it.use()  # => Desk.use
    desks().use()  # => Book.use
    _, second = row
    second.use()  # => Desk.use
    pair()[1].use()  # => Desk.use
    make(Book).use()  # => Book.use
    type(second).use(second)  # => Desk.use
    visit(lambda it: it.use())  # => Book.use
    sorted(books, key=lambda it: it.use())  # => Book.use
    for key in by: key.use()  # => Book.use
    for _, (_, value) in enumerate(by.items()): value.use()  # => Desk.use
    by.get(box).use()  # => Desk.use
    with opened() as desk: desk.use()  # => Desk.use
"#;
    check_lines(CALLS, &[PYTHON, tree].concat());
}

#[test]
fn python_follows_the_resolution_order() {
    check_lines(
        CALLS,
        "
//- a.py
class Base:
    def m(self): ...
class Other:
    def m(self): ...
class Left(Base):
    def vent(self): ...
class Right(Base):
    def m(self): ...
    def vent(self): ...
class Both(Left, Right):
    def a(self): self.m()  # => Right.m
    def b(self): super().vent()  # => Left.vent
    def c(self): super(Left, self).vent()  # => Right.vent
class Wide(Base, Other): ...
class Deep(Wide, Left):
    def d(self): self.m()  # => Base.m
",
    );
}

#[test]
fn python_calls_the_function_that_a_variable_holds_by_then() {
    let tree = "
//- a.py
import re
def one(): ...
def two(): ...
def same(it): return it
run = one
run = two
run()
unknown = same(one)
unknown()
match = re.compile('').match
match('')
";
    check(
        CALLS,
        tree,
        "a.py call a.two\na.py call a.same\na.py call a.match\na.py call pypi:python:re",
    );
}

const SCRIPT: &str = "
//- lib.ts
export class Book { kind!: 'book'; use() {} }
export class Desk { kind!: 'desk'; use() {} }
export type Thing = Book | Desk
";

#[test]
fn typescript_narrows() {
    let tree = "
//- a.ts
import { Book, Desk, type Thing } from './lib'
declare function isDesk(it: unknown): it is Desk
function f(it: Thing, any: unknown, holder: { held: Thing }, all: Thing[]) {
  it.use() // => Book.use Desk.use
  if (it instanceof Book) it.use() // => Book.use
  else it.use() // => Desk.use
  isDesk(any) && any.use() // => Desk.use
  any.use()
  if (holder.held.kind === 'book') holder.held.use() // => Book.use
  switch (it.kind) {
    case 'desk': return it.use() // => Desk.use
  }
  all.filter(isDesk)[0].use() // => Desk.use
  if (!(it instanceof Book)) return
  it.use() // => Book.use
  it = all[0]
  it.use() // => Book.use Desk.use
}
";
    check_lines(CALLS, &[SCRIPT, tree].concat());
}

#[test]
fn typescript_generics_tuples_and_callbacks() {
    let tree = "
//- a.ts
import { Book, Desk } from './lib'
class Box<T> { constructor(public item: T) {} map<U>(f: (it: T) => U): Box<U> {} }
class Desks extends Box<Desk> {}
interface Hooks { opened(book: Book): void }
type Api = { load(): Promise<[Book, Desk]> }
declare function make<T>(kind: new () => T): T
declare function listen(hooks: Hooks): void
async function f(box: Box<Book>, desks: Desks, api: Api, by: Map<Book, Desk>, books: Book[]) {
  box.item.use() // => Book.use
  desks.item.use() // => Desk.use
  new Box(new Desk()).item.use() // => Desk.use
  box.map(it => it.use()) // => Book.use
  box.map(() => new Desk()).item.use() // => Desk.use
  make(Book).use() // => Book.use
  const [, second] = await api.load() // => Api.load
  second.use() // => Desk.use
  for (const [key] of by) key.use() // => Book.use
  by.forEach(value => value.use()) // => Desk.use
  books.reduce((count, it) => it.use(), 0) // => Book.use
  books.map(() => second).at(0)?.use() // => Desk.use
  ;[...books].pop()!.use() // => Book.use
  listen({ opened(it) { it.use() } }) // => Book.use
}
";
    check_lines(CALLS, &[SCRIPT, tree].concat());
}

#[test]
fn a_store_keeps_its_members_as_a_parameter_and_a_prop() {
    check_lines(
        CALLS,
        r#"
//- stores.ts
import { defineStore } from 'pinia'
export const useBasket = defineStore('basket', () => { function add() {}; return { add } })
export const useTill = defineStore('till', { actions: { ring() {} } })
export type Basket = ReturnType<typeof useBasket>
export function aliased({ add }: Basket) { add() } // => useBasket.add
export function options(till: ReturnType<typeof useTill>) { till.ring() } // => useTill.ring
//- Row.vue
<script setup lang="ts">
import type { Basket } from './stores'
const props = defineProps<{ basket: Basket, others: Basket[] }>()
props.basket.add() // => useBasket.add
</script>
<template>
  <a v-for="it in others" @click="it.add()" /> <!-- => useBasket.add -->
</template>
"#,
    );
}

#[test]
fn types_that_are_defined_by_themselves_end() {
    let tree = "
//- a.ts
type Nested<T> = Nested<T[]> | Other<T>
type Other<T> = Nested<Other<T>>
function wrap<T>(it: T) { return wrap([it]) }
function f(it: Nested<Date>) { it.m(); for (const each of it) each.m(); wrap(it).m() }
//- a.py
class Loop:
    def __iter__(self): return self
    def __getitem__(self, key): return self[key]
def f(it: Loop):
    for each in it: each.m()
    it[0].m()
";
    let graph = check(CALLS, tree, "a.ts#wrap call a.ts#wrap\na.ts#f call a.ts#wrap");
    assert_eq!(graph.diagnostics, []);
}

#[test]
fn a_static_member_is_told_from_its_namesake() {
    let tree = "
//- a.ts
class Base { make(): Book {} static make(): Desk {} }
class Derived extends Base {}
class Book { use() {} }
class Desk { use() {} }
Derived.make().use() // => Desk.use
new Base().make().use() // => Book.use
";
    check_lines(CALLS, tree);
}
