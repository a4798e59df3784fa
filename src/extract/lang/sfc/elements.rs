//! The tags that never name a component of the app.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

const HTML: &str = "a abbr address area article aside audio b base bdi bdo blockquote body br button \
    canvas caption cite code col colgroup data datalist dd del details dfn dialog div dl \
    dt em embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header \
    hgroup hr html i iframe img input ins kbd label legend li link main map mark menu \
    meta meter nav noscript object ol optgroup option output p param picture pre \
    progress q rp rt ruby s samp script section select small source span strong style \
    sub summary sup table tbody td template textarea tfoot th thead time title tr track \
    u ul var video wbr";

const SVG: &str = "animate circle clipPath defs desc ellipse filter foreignObject g image line \
    marker mask path pattern polygon polyline rect svg switch symbol text \
    textPath title tspan use view";

/// Vue 2 knows neither these nor MathML, and looks for components of those names.
const LATER_SVG: &str = "animateMotion animateTransform color-profile discard feBlend feColorMatrix \
    feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting \
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB \
    feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology \
    feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence \
    hatch hatchpath linearGradient mesh meshgradient meshpatch meshrow metadata \
    mpath radialGradient set solidcolor stop unknown";

const MATH_ML: &str = "annotation annotation-xml maction maligngroup malignmark math menclose merror \
    mfenced mfrac mfraction mglyph mi mlabeledtr mlongdiv mmultiscripts mn mo mover \
    mpadded mphantom mprescripts mroot mrow ms mscarries mscarry msgroup msline mspace \
    msqrt msrow mstack mstyle msub msubsup msup mtable mtd mtext mtr munder munderover \
    none semantics";

/// Letter case counts: `<Button>` is a component.
pub fn is_native(tag: &str) -> bool {
    static NATIVE: LazyLock<FxHashSet<&str>> = LazyLock::new(|| set_of([HTML, SVG]));
    NATIVE.contains(tag)
}

pub fn is_native_since_vue3(tag: &str) -> bool {
    static NATIVE: LazyLock<FxHashSet<&str>> = LazyLock::new(|| set_of([LATER_SVG, MATH_ML]));
    NATIVE.contains(tag)
}

fn set_of(lists: [&str; 2]) -> FxHashSet<&str> {
    lists.into_iter().flat_map(|tags| tags.split(' ')).collect()
}

/// Whether the element has no end tag.
#[rustfmt::skip]
pub(super) fn is_void(tag: &str) -> bool {
    matches!(
        tag,
        "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link" | "meta"
            | "param" | "source" | "track" | "wbr"
    )
}

#[rustfmt::skip]
pub(super) fn is_built_in(tag: &str) -> bool {
    matches!(
        tag,
        "slot" | "component" | "Component" | "transition" | "Transition" | "transition-group"
            | "TransitionGroup" | "keep-alive" | "KeepAlive" | "teleport" | "Teleport"
            | "suspense" | "Suspense"
    )
}

/// Whether the tag takes `href` as another name for `to`.
pub(super) fn is_nuxt_link(tag: &str) -> bool {
    matches!(tag, "NuxtLink" | "nuxt-link")
}

/// Whether an attribute or option, by its name, holds a URL to request.
pub fn names_url(name: &str) -> bool {
    let has = |word: &str| {
        name.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    ["url", "uri", "endpoint", "api", "src", "source"].into_iter().any(has)
        && !["base", "redirect", "back", "image"].into_iter().any(has)
}
