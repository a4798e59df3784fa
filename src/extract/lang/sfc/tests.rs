//! Files as people write them, and the modules that they become.

use itertools::Itertools;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{Expressions, Sfc, split};
use crate::extract::{lang::Source, workspace::Language};

fn read(text: &str) -> Sfc {
    split(&Source::new("A.vue", Language::Vue, text), Expressions::Verify)
}

#[track_caller]
fn check(text: &str, code: &str, tags: &str, problems: &str) {
    let sfc = read(text);
    assert_eq!(sfc.code.replace('\r', ""), code);
    assert_eq!(sfc.component.tags.iter().map(|tag| &tag.name).join(" "), tags);
    assert_eq!(sfc.diagnostics.iter().join("\n"), problems);
}

#[test]
fn code_keeps_its_lines() {
    check(
        "<template>\n<li :key='id(a)'\n v-for='(a, i) in\n all()' @click='go'/>\n</template>\n<script>\nx()\n</script>",
        "__template__(()=>{\n__each__(( all()),(a, i)=>{(id(a));\n\n$event=>{go($event)};});});\n\n\nx()\n;",
        "",
        "",
    );
}

#[test]
fn only_live_component_tags_count() {
    check(
        "<template><!-- <A/> --><p v-pre><B/>{{ f() }}</p><textarea><C/></textarea>{{ a <D }}\
         <input><Input/><e.F/><tr is='vue:g-h'/><keep-alive/></template><docs><I/></docs>",
        "__template__(()=>{__read__:( a <D );});",
        "Input e.F g-h",
        "",
    );
}

#[test]
fn slot_props_cover_children_only() {
    check(
        "<template><A #row='{ f }' :b='f(1 &amp;&amp; 2)' to='/x'>{{ f() }}</A></template>",
        r#"__template__(()=>{(f(1 && 2));__link__("A","/x");__slot__(({ f })=>{( f() );});});"#,
        "A",
        "",
    );
}

#[test]
fn a_malformed_expression_costs_only_itself() {
    check(
        "<template><p :a='f(' :b='g()'/></template>",
        "__template__(()=>{(g());});",
        "",
        "A.vue:1: syntax error in a template expression",
    );
}

#[test]
fn other_languages_are_reported() {
    check(
        "<template lang='pug'>\np\n</template>\n<script src='./a.js'/>",
        "\n\n\nexport { default } from \"./a.js\";",
        "",
        "A.vue:1: the template is in pug, and only HTML is read",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_template_moves_the_script(
        body in r#"(<a|<é|</a>|>|/| v-for="| @b="| #c="| to="|"|\{\{|\}\}|f\(\)| in |&#10;|\n|é|=){0,30}"#,
    ) {
        let text = format!("<template>{body}\"\">\"\">}}}}</template>\n<script>last</script>");
        if let Some((before, _)) = read(&text).code.split_once("last") {
            prop_assert_eq!(before.matches('\n').count(), text.matches('\n').count());
        }
    }
}
