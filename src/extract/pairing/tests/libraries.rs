//! Libraries that take a request in a way of their own.

use super::check;

#[test]
fn an_endpoint_of_rtk_query_is_a_site() {
    check(
        "import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query/react'
        export const api = createApi({
          baseQuery: fetchBaseQuery({ baseUrl: '/api' }),
          endpoints: build => ({
            user: build.query({ query: id => `users/${id}` }), //> GET /api/users/{}
            add: build.mutation({ query: body => ({ url: 'posts', method: 'POST', body }) }), //> POST /api/posts
          }),
        })",
    );
}

#[test]
fn options_and_chains_can_hold_the_client_the_method_or_the_path() {
    check(
        "import createClient from 'openapi-fetch'
        import wretch from 'wretch'
        $.fn.remote = function (url) { this.click(function () { $.post(url) }) }
        export function all() {
          useFetch('/users', { $fetch: $fetch.create({ baseURL: '/api' }) }) //> GET /api/users
          useFetch('/login').json().post() //> POST /login
          createClient({ baseUrl: '/api' }).DELETE('/users/{id}') //> DELETE /api/users/{}
          wretch('/api').url('/posts').post({}) //> POST /api/posts
          $('a').remote('/login') //> POST /login
          new Map([['main', axios]]).get('main').post('login') //> POST /login
        }",
    );
}

#[test]
fn wayfinder_needs_no_generated_files_and_components_are_listed() {
    check(
        "//- Page.vue
        <script setup>
        import { router } from '@inertiajs/vue3'
        import { login } from './routes'
        import users from './routes/users'
        const a = () => router.post(login.url()) //> POST /login
        const b = id => router.visit(users.destroy(id)) //> DELETE /api/users/{}
        $('table').DataTable({ ajax: '/api/users' }) //> GET /api/users (component)
        </script>
        <template>
          <Link href=\"/reports\" />
          <Link href=\"/login\" method=\"post\" /> <!-- //> POST /login (component) -->
          <Form v-bind=\"login.form()\" /> <!-- //> POST /login (component) -->
        </template>",
    );
}

#[test]
fn a_query_takes_its_url_from_its_key() {
    check(
        "//- App.jsx
        import { QueryClient, useQuery } from '@tanstack/react-query'
        import useSWR, { SWRConfig } from 'swr'
        import useSWRMutation from 'swr/mutation'
        new QueryClient({ defaultOptions: { queries: { queryFn: ({ queryKey }) => fetch('/api/' + queryKey[0]) } } })
        export const App = () => <SWRConfig value={{ fetcher: url => fetch(url) }} />
        export function Page() {
          useQuery({ queryKey: ['posts'] }) //> GET /api/posts
          useQuery({ queryKey: ['me'], queryFn: () => fetch('/api/users/me') }) //> GET /api/users/me
          useSWR('/api/users') //> GET /api/users
          useSWRMutation('/login', (url, { arg }) => axios.post(url, arg)) //> POST /login
        }",
    );
}

#[test]
fn angular_injects_its_client_and_may_prefix_its_urls() {
    check(
        "import { HttpClient } from '@angular/common/http'
        import { inject } from '@angular/core'
        export const prefix = (request, next) => next(request.clone({ url: `/api/${request.url}` }))
        export class Users {
          other = inject(HttpClient)
          constructor(private http: HttpClient) {}
          all() { return this.http.get('users') } //> GET /api/users
          drop(id) { return this.other.request('DELETE', `users/${id}`) } //> DELETE /api/users/{}
        }
//- old.js
        angular.module('app').factory('posts', function ($http) { return $http.get('/api/posts') }) //> GET /api/posts",
    );
}

#[test]
fn a_saga_calls_what_it_is_given() {
    check(
        "import { call } from 'redux-saga/effects'
        const api = { send: url => axios.post(url) }
        export function* all() {
          yield call(axios.get, '/api/posts') //> GET /api/posts
          yield call([api, 'send'], '/login') //> POST /login
        }",
    );
}

#[test]
fn urls_are_made_by_formats_and_tags() {
    check(
        "import { sprintf } from 'sprintf-js'
        import { compile } from 'path-to-regexp'
        const api = (texts, id) => '/api' + texts[0] + id + texts[1]
        export function all(id) {
          fetch(sprintf('/api/%s/%d', 'posts', id)) //> GET /api/posts/{}
          fetch(compile('/api/users/:id')({ id })) //> GET /api/users/{}
          fetch('/api/' + _.trim(_.get({ a: { b: '/posts/' } }, 'a.b'), '/')) //> GET /api/posts
          fetch('/api/' + _.camelCase('Users')) //> GET /api/users
          axios.post(api`/users/${id}/ban`) //> POST /api/users/{}/ban
        }",
    );
}

#[test]
fn a_url_that_is_handed_on_is_listed_if_a_route_has_it() {
    check(
        "//- Page.vue
        <template>
          <Grid endpoint='/api/users/me' /> <!-- //> GET /api/users/me (component) -->
          <Editor :save-url='`/api/posts/${id}`' /> <!-- //> UNKNOWN /api/posts/{} (component) -->
          <Avatar src='/faces/none' /><img src='/reports' />
        </template>
//- Page.jsx
        import { setOptions } from 'filepond'
        setOptions({ server: { process: '/login' } }) //> POST /login (component)
        export const Page = () => <Grid url='/reports' /> //> GET /reports (component)",
    );
}

#[test]
fn a_client_that_is_not_known_is_listed_even_if_it_is_the_only_one() {
    check(
        "import { client } from 'generated'
        export const a = () => client.get({ url: '/posts' }) //> GET /posts (unknown-client)",
    );
}

#[test]
fn a_patched_fetch_is_still_fetch() {
    check(
        "(() => {
          const native = window.fetch
          window.fetch = (...given) => native(...given) //> UNKNOWN ? (unused-wrapper)
        })()
        export const a = () => fetch('/api/posts') //> GET /api/posts",
    );
}

#[test]
fn a_generated_sender_is_no_site() {
    check(
        "import http from 'axios'
        const sender = (request, http) => (client = http) => client.request(request)
        export const a = () => { const send = sender({ url: '/api/posts' }, http); return send() } //> GET /api/posts
        export const b = () => { const send = sender({ url: '/api/users' }, http); return send() } //> GET /api/users",
    );
}
