//! What the compiler's labels for `fixtures/java-refs` leave out.

use super::{CALLS, EdgeType, IMPORTS, TYPES, check, symbols};

#[test]
fn symbols_carry_their_annotations_and_tags() {
    let tree = r#"
//- A.java
package p;
import web.*;
import orm.Entity;
/** Under `/a/**`.
 * @internal for now
 * @param <T> any */
@Entity @Cached("x") public record A<T>(int id) {
    static final int MAX = 1;
    @Deprecated void old() { new Runnable() { public void run() {} }; }
}"#;
    let expected = [
        "class p.A #orm.Entity #web.Cached #p.Cached @internal(for now)",
        "field p.A.id",
        "constant p.A.MAX",
        "method p.A.old #java.lang.Deprecated @deprecated()",
        "class p.A.old.new Runnable",
        "method p.A.old.new Runnable.run",
        "method p.A.id",
        "method p.A.A",
    ];
    assert_eq!(symbols(tree), expected);
}

#[test]
fn every_use_is_an_edge() {
    let tree = "
//- p/All.java
package p;
enum Tone { LOW, HIGH }
@interface Mark { int level(); }
interface Limits { int MAX = 1; }
class Fault extends Exception { Fault(int code) {} }
class Base { int count; static void log(Object it) {} }
//- p/Use.java
package p;
class Use extends Base implements java.io.Closeable {
    @Mark(level = Limits.MAX)
    Base run(java.util.List<Tone> tones, int LOW) throws Fault {
        switch (tones.get(count)) { case HIGH -> tones.forEach(Base::log); }
        throw new Fault(LOW);
    }
}";
    let expected = "p.Use.run reference p.Mark
        p.Use.run reference p.Mark.level
        p.Use.run reference p.Limits
        p.Use.run reference p.Limits.MAX
        p.Use.run reference p.Fault
        p.Use.run reference p.Fault.Fault
        p.Use.run reference p.Base
        p.Use.run reference p.Base.count
        p.Use.run reference p.Base.log
        p.Use.run reference p.Tone.HIGH";
    check(&[EdgeType::Reference], tree, expected);
    let expected = "p.Use extends p.Base
        p.Use implements maven:java.io
        p.Use.run param_type maven:java.util
        p.Use.run param_type p.Tone
        p.Use.run return_type p.Base";
    check(TYPES, tree, expected);
}

#[test]
fn lombok_generates_accessors_and_builders() {
    let tree = r#"
//- p/Model.java
package p;
import lombok.*;
import lombok.experimental.*;
import java.util.List;
@Data @Builder(toBuilder = true) class Book {
    Author author; boolean lent; boolean isNew; @Singular List<String> entries;
    @Getter(AccessLevel.NONE) int secret;
    int getPages() { return 0; } int pages;
}
@Value(staticConstructor = "of") class Author { @With String name; }
@Getter @Setter @Accessors(fluent = true) class Card { Book book; }
@SuperBuilder class Item { int id; }
@SuperBuilder class Film extends Item { int length; }
//- p/Use.java
package p;
class Use { void run(Book book, Card card) {
    book.getAuthor().withName("").getName(); book.isLent(); book.setNew(true); book.getPages();
    Book.builder().entry("").author(Author.of("")).build().toBuilder().clearEntries();
    card.book(book).book().isNew();
    Film.builder().id(1).length(2);
} }
//- p/Wrong.java
package p;
@other.Data class Wrong { int size; void run(Book book) { getSize(); book.getSecret(); Author.setName(""); } }"#;
    let called = "Book.getAuthor Author.withName Author.getName Book.isLent Book.setNew Book.getPages \
        Book.builder Book.BookBuilder.entry Book.BookBuilder.author Author.of Book.BookBuilder.build \
        Book.toBuilder Book.BookBuilder.clearEntries Card.book Book.isNew Film.builder \
        Item.ItemBuilder.id Film.FilmBuilder.length";
    let expected: Vec<_> = called.split(' ').map(|it| format!("p.Use.run call p.{it}")).collect();
    check(CALLS, tree, &expected.join("\n"));
}

#[test]
fn an_overload_that_turns_on_a_library_is_a_guess() {
    let tree = "
//- A.java
import lib.*;
class A extends Base {
    void put(String it) {} void put(A it) {} void one(A it) {} void log(Throwable it) {} void log(A it) {}
    void unsure(Row row) { put(row.cell()); }
    void sure(Row row, RowException fault) { one(row.cell()); log(fault); }
    void inherited() { one(1); }
}";
    let expected = "A.java#A.unsure call A.java#A.put (inferred)
        A.java#A.sure call A.java#A.one
        A.java#A.sure call A.java#A.log";
    check(CALLS, tree, expected);
}

#[test]
fn a_name_leads_to_the_module_that_is_compiled_against() {
    let tree = "
//- app/build.gradle
dependencies { implementation project(':mid') }
//- app/src/main/java/App.java
import p.Util;
import p.Generated;
class App {}
//- app/src/test/java/p/Util.java
package p; public class Util {}
//- mid/build.gradle
dependencies { api project(':z') }
//- mid/src/main/java/Mid.java
class Mid {}
//- other/build.gradle
//- other/src/main/java/p/Util.java
package p; public class Util {}
//- z/build.gradle
//- z/src/main/java/p/Util.java
package p; public class Util {}";
    let graph =
        check(IMPORTS, tree, "app/src/main/java/App.java import z/src/main/java/p/Util.java");
    assert!(graph.diagnostics[0].message.contains("`p.Generated` is not found"));
}
