//! Scripts inside Blade views and Svelte components.

use super::check;

#[test]
fn echoes_give_urls_in_strings_and_in_code() {
    check(
        r#"//- page.blade.php
        {{-- <script>fetch('/gone')</script> --}}
        <script type="text/x-template"><p>{{ __('It\'s') }} @{{ a }}</p></script>
        <script>
          const urls = @json(['all' => route('posts.index')], JSON_PRETTY_PRINT), id = {{ $post->id }}
          axios.get(urls.all) //> GET /api/posts
          @if (count($errors) > 0 && $a != ')')
            axios.post('{{ route('login') }}', { title: '@lang('a.b')' }) //> POST /login
          @else
            axios.get("{{ route('reports', //> GET /reports/{}
                ['year' => $year]) }}")
          @endif
          axios.put('{{ route('posts.update', ':id') }}'.replace(':id', id)) //> PUT /api/posts/{}
          axios.delete(`{{ route('posts.destroy', '') }}/${id}`) //> DELETE /api/posts/{}
          axios.post("{{ url('api/users/' . $user->id) }}/ban") //> POST /api/users/{}/ban
          axios.post('/api/users/{{$user->id}}/unban') //> POST /api/users/{}/unban
          fetch({{ Js::from(action([A::class, 'me'])) }}) //> GET /api/users/me
          fetch('<?php echo url("/api/users"); ?>') //> GET /api/users
          fetch('{!! route("gone") !!}') //> GET ? (no-such-name)
          fetch('{{ $next }}') //> GET ? (unknown-url)
        </script>"#,
    );
}

#[test]
fn a_view_shares_globals_with_the_scripts_of_its_page() {
    check(
        r#"//- layout.blade.php
        <script>var root = "{{ url('/') }}"; window.App = { api: @js(url('api')) }</script>
//- page.blade.php
        @section('javascript')
          send('{{ route('login') }}') //> POST /login
        @endsection
//- public/js/app.js
        function send(url) { $.post(url) }
        $.get(root + '/reports') //> GET /reports
        $.get(App.api + '/users') //> GET /api/users"#,
    );
}

#[test]
fn attributes_run_code_and_hand_urls_on() {
    check(
        r#"//- page.blade.php
        <div x-data="{ load() { fetch('{{ route('posts.index') }}') } }"> <!-- //> GET /api/posts -->
        <a @click.prevent="axios.post('/login')" href="{{ route('reports') }}"> <!-- //> POST /login -->
        <a hx-delete="{{ route('posts.destroy', $post) }}"> <!-- //> DELETE /api/posts/{} (component) -->
        <x-grid :src="route('reports')" /> <!-- //> GET /reports (component) -->
        <i data-url="{{ url('api/users/me') }}"> <!-- //> GET /api/users/me (component) -->"#,
    );
}

#[test]
fn what_cannot_be_read_is_reported() {
    let diagnostics = check(
        "//- a.blade.php
        <script>const a = @if ($b) 1 @else 2 @endif</script>
//- b.blade.php
        $.post('/login')
//- c.blade.php
        {{ $a <script>b()</script>",
    );
    let places: Vec<_> = diagnostics
        .iter()
        .filter_map(|it| it.split_once(": calls in this view may be missed"))
        .map(|it| it.0)
        .collect();
    assert_eq!(places, ["a.blade.php:1", "b.blade.php:1", "c.blade.php:1"]);
}

#[test]
fn a_svelte_component_has_scripts() {
    check(
        "//- Page.svelte
        <script lang='ts'>
          import { router } from '@inertiajs/svelte'
          const drop = (id: number) => router.delete(`/api/posts/${id}`) //> DELETE /api/posts/{}
        </script>",
    );
}

#[test]
fn handlers_write_the_state_and_call_the_methods_of_a_view() {
    check(
        r#"//- page.blade.php
        <a @click="tab = each.key; kind = 'posts'; edit(row.url)"></a>
        <script>app.component('v-page', {
          data: () => ({ kind: 'users', tab: 'a',
            tabs: { a: { url: "{{ route('posts.index') }}" }, b: { url: '/reports' } } }),
          methods: {
            go() { fetch(this.tabs[this.tab].url) }, //> GET /api/posts, GET /reports
            list() { fetch(`/api/${this.kind}`) }, //> GET /api/posts, GET /api/users
            edit(url) { fetch(url) }, //> GET ? (unknown-url)
            spare(url) { fetch(url) }, //> GET ? (unused-wrapper)
          },
        })</script>"#,
    );
}
