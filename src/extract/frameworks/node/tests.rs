//! What the recorded fixtures cannot show: doubts, starts that are not followed, and dispatch.

use itertools::Itertools;

use crate::extract::{Options, Project, workspace::Workspace};

fn project(framework: &str, files: &str) -> Project {
    let manifest = format!("//- package.json\n{{\"dependencies\": {{\"{framework}\": \"*\"}}}}\n");
    Project::new(Workspace::from_text(&(manifest + files)), Options::default()).unwrap()
}

/// The routes as `METHOD uri`, with any status but `live`, and then the places of the diagnostics.
#[track_caller]
fn check(framework: &str, files: &str, expected: &[&str]) {
    let table = project(framework, files).routes();
    let routes =
        table.facts().into_iter().map(|it| format!("{} {} {}", it.method, it.uri, it.status));
    let routes = routes.map(|row| row.trim_end_matches(" live").to_owned());
    let notes =
        table.diagnostics.iter().map(|it| format!("? {}:{}", it.file, it.line.unwrap_or_default()));
    assert_eq!(routes.chain(notes).collect_vec(), expected);
}

/// Each call of `web.js` with the route that takes it.
#[track_caller]
fn check_calls(framework: &str, files: &str, expected: &[&str]) {
    let (_, calls) = project(framework, files).calls().unwrap();
    let rows = calls.facts().into_iter().map(|it| {
        format!(
            "{} {} -> {}",
            it.method,
            it.url.unwrap_or_default(),
            it.route.unwrap_or("none".into())
        )
    });
    assert_eq!(rows.sorted().collect_vec(), expected);
}

#[test]
fn what_is_not_known_is_reported() {
    let files = "//- index.js
const app = require('express')()
app.get(require('settings').home, (req, res) => {})
app.use('/plugins', require(process.argv[2]))
require('loader').load(__dirname).into(app)
//- routes.js
module.exports = (app) => {
  app.get('/loaded', (req, res) => {})
}";
    let expected = ["ANY plugins/{?}", "GET {?}", "? index.js:2", "? index.js:3", "? routes.js:2"];
    check("express", files, &expected);
}

#[test]
fn a_thrown_error_is_no_condition_but_a_return_is() {
    let files = "//- index.js
const app = require('express')()
function start() {
  if (!process.env.SECRET) throw new Error('no secret')
  app.get('/always', (req, res) => {})
  if (!process.env.ADMIN) return
  app.get('/admin', (req, res) => {})
}
require('database').connect().then(start)";
    check("express", files, &["GET admin conditional", "GET always"]);
}

#[test]
fn an_app_that_nothing_starts_is_run_once() {
    let files = "//- src/shop.ts
import express, { Router } from 'express'
class Orders {
  static router = Router()
  static init() { this.router.get('/', (req, res) => {}) }
}
export function create(fallback = express()) {
  const app = express()
  Orders.init()
  app.use('/orders', Orders.router)
  return app
}";
    check("express", files, &["GET orders"]);
}

#[test]
fn a_subclass_of_an_app_is_one() {
    let files = "//- index.js
import { Hono } from 'hono'
class Shop extends Hono {
  constructor() { super(); this.page('/cart') }
  page(path) { this.get(path, (c) => {}) }
}
export default new Shop()
//- spare.js
import { Hono } from 'hono'
export const spare = new Hono().get('/spare', (c) => {})";
    check("hono", files, &["GET cart", "GET spare unreachable"]);
}

#[test]
fn fastifys_own_command_starts_an_app() {
    let files = r#"//- api/package.json
{"scripts": {"start": "fastify start -l info dist/app.js"}, "dependencies": {"fastify-cli": "7"}}
//- api/src/app.ts
export default async (fastify) => { fastify.get('/ping', async () => 'pong') }"#;
    check("vue", files, &["GET ping"]);
}

#[test]
fn clients_and_development_servers_give_no_route() {
    let client = "//- index.js
import express from 'express'
import axios from 'axios'
const server = axios.create()
server.get('/users', { params: {} })";
    check("express", client, &[]);
    let frontend = r#"//- web/package.json
{"devDependencies": {"express": "4"}}
//- web/preview.js
require('express')().get('/mock', (req, res) => {})"#;
    check("vue", frontend, &[]);
}

#[test]
fn a_controller_may_be_in_a_list_that_is_not_known() {
    let files = "//- main.ts
import { NestFactory } from '@nestjs/core'
import { Controller, Get, Module } from '@nestjs/common'
@Controller('a') class A { @Get() all() {} }
@Controller('b') class B { @Get() all() {} }
@Controller('c') class C { @Get() all() {} }
@Module({ controllers: [A, ...(process.env.B ? [B] : []), ...JSON.parse(process.argv[2])] })
class Root {}
NestFactory.create(Root)";
    check(
        "@nestjs/core",
        files,
        &["GET a", "GET b conditional", "GET c conditional", "? main.ts:6"],
    );
}

#[test]
fn express_takes_the_first_route_and_middleware_serves_nothing() {
    let files = r"//- index.js
const app = require('express')()
app.use('/api', require('cors')())
app.all('/api/*', (req, res, next) => next())
app.get('/api/:id(\\d+)', (req, res) => {})
app.get('/api/7', (req, res) => {})
app.route('/api/books').all((req, res, next) => next()).get((req, res) => {})
//- web.js
fetch('/api/7')
fetch('/API/books/')
fetch('/api/books', { method: 'PUT' })
fetch('/api/gone')";
    let expected = [
        "GET /API/books -> GET /api/books",
        "GET /api/7 -> GET /api/{id}",
        "GET /api/gone -> none",
        "PUT /api/books -> none",
    ];
    check_calls("express", files, &expected);
}

#[test]
fn fastify_takes_the_most_specific_route() {
    let files = "//- index.js
const app = require('fastify')()
app.get('/books/:id', async () => {})
app.get('/books/new', async () => {})
//- web.js
fetch('/books/new')";
    check_calls("fastify", files, &["GET /books/new -> GET /books/new"]);
}
