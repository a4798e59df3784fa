//! What the recorded fixtures of Go cannot show: doubts, starts that are not followed, and dispatch.

use crate::support::{assay, tree};

fn run(files: &str, arguments: &str) -> serde_json::Value {
    assay(tree(&format!("//- go.mod\nmodule example.com/shop\n{files}")), arguments).exits(0).json()
}

fn rows(answer: &serde_json::Value, list: &str, keys: &[&str]) -> Vec<String> {
    let row = |row: &serde_json::Value| {
        let cells: Vec<_> = keys.iter().map(|&key| row[key].to_string().replace('"', "")).collect();
        cells.join(" ")
    };
    answer[list].as_array().unwrap().iter().map(row).collect()
}

/// The routes, and then the places of the diagnostics.
#[track_caller]
fn check(files: &str, expected: &[&str]) {
    let answer = run(files, "routes . --json");
    let routes = rows(&answer, "routes", &["method", "uri", "handler", "status"]);
    assert_eq!([routes, rows(&answer, "diagnostics", &["file", "line"])].concat(), expected);
}

#[test]
fn what_is_not_known_is_reported() {
    let files = r#"//- main.go
package main
import (
    "github.com/go-chi/chi/v5"
    "example.org/outside"
)
func main() {
    r := chi.NewRouter()
    r.Get(outside.Home(), nil)
    r.Mount("/plugins", outside.Plugins())
    outside.Router().Get("/lost", main)
    outside.RegisterAll(r)
}"#;
    let expected = [
        "ANY plugins/{?} null live",
        "GET {?} null live",
        "main.go 8",
        "main.go 9",
        "main.go 10",
        "main.go 11",
    ];
    check(files, &expected);
}

#[test]
fn a_container_gives_routers_and_handlers_by_their_types() {
    let files = r#"//- main.go
package main
import (
    "github.com/gin-gonic/gin"
    "go.uber.org/fx"
)
type Orders struct{}
func (o *Orders) List(c *gin.Context) {}
func newGroup(e *gin.Engine) *gin.RouterGroup { return e.Group("/api") }
func newEngine() (*gin.Engine, error) { return gin.New(), nil }
func main() {
    fx.New(
        fx.Invoke(func(g *gin.RouterGroup, o *Orders) { g.GET("/orders", o.List) }),
        fx.Provide(newGroup, newEngine),
    ).Run()
}"#;
    check(files, &["GET api/orders Orders.List live"]);
}

#[test]
fn a_command_that_a_package_starts_is_run_through_its_callers() {
    let files = r#"//- main.go
package main
import (
    "net/http"
    "github.com/spf13/cobra"
    "example.com/shop/web"
)
var serve = &cobra.Command{Run: func(*cobra.Command, []string) { http.ListenAndServe(":80", web.New("/v2")) }}
func main() { serve.Execute() }
//- web/web.go
package web
import "net/http"
type scope struct { mux *http.ServeMux; prefix string }
func (s *scope) group(prefix string, fill func()) {
    outer := s.prefix
    defer func() { s.prefix = outer }()
    s.prefix += prefix
    fill()
}
func (s *scope) get(path string) { s.mux.HandleFunc("GET "+s.prefix+path, nil) }
func New(version string) http.Handler {
    s := &scope{mux: http.NewServeMux()}
    s.group(version, func() { s.get("/cart") })
    s.get("/health")
    return s.mux
}
//- mocks/server.go
package mocks
import (
    "net/http"
    "testing"
)
func Serve(t *testing.T) { http.NewServeMux().HandleFunc("/mock", nil) }"#;
    check(files, &["GET health null live", "GET v2/cart null live"]);
}

#[test]
fn a_setting_has_its_default_unless_it_is_given() {
    let files = r#"//- main.go
package main
import (
    "net/http"
    "os"
)
func main() {
    base := os.Getenv("BASE")
    if base == "" { base = "/shop" }
    http.HandleFunc(base+"/cart", nil)
}"#;
    check(files, &["ANY shop/cart null live"]);
    assert_eq!(
        rows(&run(files, "routes . --json --env BASE=/store"), "routes", &["uri"]),
        ["store/cart"]
    );
}

#[test]
fn each_router_dispatches_by_its_own_rules() {
    let paired = |import: &str, body: &str| {
        let files = format!(
            "//- main.go\npackage main\nimport \"{import}\"\nfunc main() {{\n{body}\nr.ServeHTTP(nil, nil)\n}}\n\
             //- web.js\nfetch('/books/new')\nfetch('/cart')\nfetch('/books/7')"
        );
        rows(&run(&files, "calls . --json"), "calls", &["route"]).join(", ")
    };
    let gin = r#"r := gin.New(); r.GET("/books/:id", nil); r.GET("/books/new", nil); r.GET("/cart/", nil)"#;
    assert_eq!(
        paired("github.com/gin-gonic/gin", gin),
        "GET /books/new, GET /cart/, GET /books/{id}"
    );
    let echo = gin.replace("gin", "echo");
    assert_eq!(
        paired("github.com/labstack/echo/v4", &echo),
        "GET /books/new, null, GET /books/{id}"
    );
    let gorilla =
        r#"r := mux.NewRouter(); r.Handle("/books/{id}", nil); r.Handle("/books/new", nil)"#;
    assert_eq!(paired("github.com/gorilla/mux", gorilla), "ANY /books/{id}, null, ANY /books/{id}");
}

#[test]
fn a_choice_of_groups_is_conditional_and_a_blank_setting_is_no_path() {
    let files = r#"//- main.go
package main
import (
    "os"
    "github.com/gin-gonic/gin"
)
func main() {
    r := gin.New()
    r.Group(os.Getenv("BASE")).GET("/cart")
    r.GET(os.Getenv("METRICS"))
    g := r.Group("/new")
    if len(os.Args) > 1 { g = r.Group("/old") }
    g.GET("/orders")
    r.Run()
}"#;
    let routes = [
        "GET cart null live",
        "GET new/orders null live",
        "GET old/orders null conditional",
        "GET {?} null live",
    ];
    check(files, &[&routes[..], &["main.go 8", "main.go 9"]].concat());
}
