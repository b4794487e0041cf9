//! The clients, against reqwest's own handling of the same redirects.

use evenkeel_webpolicy::client::{BlockingClient, Client, Error};
use evenkeel_webpolicy::{Chain, Policy};
use reqwest::blocking::{Body, ClientBuilder};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy as Redirects;

use crate::server::Site;
use crate::url;

fn builder() -> ClientBuilder {
    let builder = ClientBuilder::new().no_proxy().tls_danger_accept_invalid_certs(true);
    ["a.test", "b.test"]
        .iter()
        .fold(builder, |builder, name| builder.resolve(name, ([127, 0, 0, 1], 0).into()))
}

fn header(site: &Site, path: &str, name: &str) -> Option<String> {
    site.seen(path).unwrap().headers.get(name).cloned()
}

/// From `/0` on, each hop is an origin and the headers of its redirect. Gives the first URL.
fn redirects(site: &Site, status: u16, hops: &[(&str, &str)]) -> String {
    for (number, pair) in hops.windows(2).enumerate() {
        let location = site.url(pair[1].0, &format!("/{}?secret", number + 1));
        site.put(
            &format!("/{number}"),
            status,
            &format!("Location: {location}\r\n{}", pair[0].1),
            "",
        );
    }
    site.put(&format!("/{}", hops.len() - 1), 200, "", "");
    site.url(hops[0].0, "/0?secret")
}

#[test]
fn every_hop_gets_what_the_policy_then_allows() {
    let Some(site) = Site::start() else { return };
    let [page, origin] = ["/plans?age=40", "/"].map(|path| Some(site.url("https://a.test", path)));
    let lax = "Referrer-Policy: no-referrer\r\nReferrer-Policy: unsafe-url\r\n";
    let hops = [
        ("https://a.test", ""),
        ("https://a.test", lax),
        ("https://b.test", "Referrer-Policy: strict-origin\r\n"),
        ("https://b.test", ""),
        ("http://b.test", lax),
        ("https://a.test", ""),
    ];
    let first = redirects(&site, 302, &hops);
    let sent =
        || (0..6).map(|hop| header(&site, &format!("/{hop}"), "referer")).collect::<Vec<_>>();
    let chain = Chain::new(Policy::default(), &url(page.as_ref().unwrap()));

    let client = BlockingClient::new(builder()).unwrap();
    let get = || client.inner().get(&first);
    let response = client.execute_from(get().build().unwrap(), chain.clone()).unwrap();
    assert_eq!(response.url().path(), "/5");
    assert_eq!(sent(), [&page, &page, &page, &origin, &None, &None].map(Clone::clone));

    let capped = client.clone().with_cap(Policy::default());
    capped.execute(get().header("referer", page.clone().unwrap()).build().unwrap()).unwrap();
    assert_eq!(sent(), [&page, &page, &origin, &origin, &None, &None].map(Clone::clone));

    client.execute(get().build().unwrap()).unwrap();
    assert_eq!(sent(), [const { None }; 6]);

    // This is what the crate is for.
    builder().build().unwrap().get(&first).send().unwrap();
    assert_eq!(sent()[2], Some(site.url("https://a.test", "/1?secret")));
}

#[test]
fn methods_bodies_and_credentials_fare_as_in_reqwest() {
    let Some(site) = Site::start() else { return };
    let (ours, theirs) =
        (BlockingClient::new(builder()).unwrap(), builder().referer(false).build().unwrap());
    for status in [300, 301, 302, 303, 304, 307, 308] {
        for next in ["http://a.test", "http://b.test", "https://a.test"] {
            let first = redirects(&site, status, &[("http://a.test", ""), (next, "")]);
            for (method, is_stream) in [
                ("GET", false),
                ("HEAD", false),
                ("POST", false),
                ("PUT", false),
                ("POST", true),
                ("PUT", true),
            ] {
                let request = || {
                    let body = if is_stream { Body::sized(&b"text"[..], 4) } else { "text".into() };
                    let request = theirs
                        .request(method.parse().unwrap(), &first)
                        .body(body)
                        .bearer_auth("word");
                    request
                        .header("cookie", "a=b")
                        .header("content-type", "text/plain")
                        .header("accept-language", "en")
                        .build()
                        .unwrap()
                };
                let outcome = |response: reqwest::blocking::Response| {
                    (response.status(), response.url().clone(), site.seen(response.url().path()))
                };
                let expected = outcome(theirs.execute(request()).unwrap());
                assert_eq!(
                    outcome(ours.execute(request()).unwrap()),
                    expected,
                    "{status} {method} {next} {is_stream}"
                );
            }
        }
    }
}

#[test]
fn credentials_never_follow_to_another_origin_however_they_were_given() {
    let Some(site) = Site::start() else { return };
    let first = redirects(
        &site,
        307,
        &["http://a.test", "http://a.test", "http://b.test", "http://b.test"]
            .map(|origin| (origin, "")),
    );
    let headers =
        |name| HeaderMap::from_iter([(HeaderName::from_static(name), "word".parse().unwrap())]);
    for name in ["authorization", "cookie", "referer", "x-api-key"] {
        assert!(
            matches!(BlockingClient::new(builder().default_headers(headers(name))), Err(Error::DefaultHeader(found)) if found == name)
        );
        assert!(Client::new(reqwest::Client::builder().default_headers(headers(name))).is_err());
    }
    let plain = BlockingClient::new(builder()).unwrap();
    let with_default = plain.clone().with_default_headers(headers("authorization"));
    assert!(!format!("{with_default:?}").contains("word"));
    for (client, first) in
        [(with_default, first.clone()), (plain, first.replace("//", "//user:word@"))]
    {
        client.execute(client.inner().get(first).build().unwrap()).unwrap();
        assert_eq!(
            ["/0", "/1", "/2", "/3"].map(|path| header(&site, path, "authorization").is_some()),
            [true, true, false, false]
        );
    }
}

#[test]
fn only_harmless_headers_cross_to_another_origin() {
    let Some(site) = Site::start() else { return };
    let origins = ["http://a.test", "http://a.test", "http://b.test", "http://a.test"];
    let first = redirects(&site, 307, &origins.map(|origin| (origin, "")));
    let one = |name, value: &str| (HeaderName::from_static(name), value.parse().unwrap());
    let mut secret: (_, HeaderValue) = one("if-match", "word");
    secret.1.set_sensitive(true);
    let client = BlockingClient::new(builder().user_agent("test"))
        .unwrap()
        .with_default_headers(HeaderMap::from_iter([one("private-token", "word")]))
        .with_cross_origin_header(HeaderName::from_static("traceparent"));
    let own = [
        one("x-api-key", "word"),
        one("range", "bytes=0-1"),
        one("traceparent", "1"),
        secret.clone(),
    ];
    client
        .execute(client.inner().get(first).headers(HeaderMap::from_iter(own)).build().unwrap())
        .unwrap();
    let reach = |name| ["/0", "/1", "/2", "/3"].map(|path| header(&site, path, name).is_some());
    for name in ["x-api-key", "private-token", "if-match"] {
        assert_eq!(reach(name), [true, true, false, false], "{name}");
    }
    for name in ["range", "user-agent", "traceparent"] {
        assert_eq!(reach(name), [true; 4], "{name}");
    }

    // No value hides the header that follows it.
    for value in ["a\\", "a\"}", "\", \"accept\": \"", " default_headers: {}"] {
        let headers = HeaderMap::from_iter([one("user-agent", value), one("x-api-key", "word")]);
        assert!(BlockingClient::new(builder().default_headers(headers)).is_err(), "{value}");
    }
    assert!(
        BlockingClient::new(builder().default_headers(HeaderMap::from_iter([secret]))).is_err()
    );
}

#[test]
fn the_builders_redirect_policy_holds_or_is_refused() {
    let Some(site) = Site::start() else { return };
    let origins = ["http://a.test", "http://a.test", "http://b.test"];
    let first = redirects(&site, 302, &origins.map(|origin| (origin, "")));
    let end = |client: BlockingClient| {
        let response = client.execute(client.inner().get(&first).build().unwrap());
        response.ok().map(|response| response.url().path().to_owned())
    };
    let with = |policy| BlockingClient::new(builder().redirect(policy));
    assert_eq!(end(with(Redirects::none()).unwrap()).unwrap(), "/0");
    assert_eq!(end(with(Redirects::limited(1)).unwrap()), None);
    assert_eq!(end(with(Redirects::limited(2)).unwrap()).unwrap(), "/2");
    let filtered = with(Redirects::default())
        .unwrap()
        .with_redirect_filter(|from, to| from.host() == to.host());
    assert_eq!(end(filtered).unwrap(), "/1");
    let custom = || Redirects::custom(|attempt| attempt.stop());
    assert!(matches!(with(custom()), Err(Error::CustomRedirectPolicy)));
    let not_blocking = Client::new(reqwest::Client::builder().redirect(custom()));
    assert!(matches!(not_blocking, Err(Error::CustomRedirectPolicy)));
}

#[test]
fn redirects_end_at_the_limit_and_at_other_schemes() {
    let Some(site) = Site::start() else { return };
    let client = BlockingClient::new(builder()).unwrap();
    let get = |client: &BlockingClient, url: &str| {
        client.execute(client.inner().get(url).build().unwrap())
    };
    assert!(get(&client, &redirects(&site, 302, &[("http://a.test", ""); 11])).is_ok());
    let longer = redirects(&site, 302, &[("http://a.test", ""); 12]);
    assert!(matches!(get(&client, &longer), Err(Error::TooManyRedirects)));
    assert!(get(&client.clone().with_max_redirects(11), &longer).is_ok());
    for location in ["file:///etc/hostname", "data:text/html,a"] {
        site.put("/0", 302, &format!("Location: {location}\r\n"), "");
        assert!(matches!(get(&client, &longer), Err(Error::Reqwest(_))));
    }
    site.put("/0", 302, "", "");
    assert_eq!(get(&client, &longer).unwrap().status(), 302);
}

#[test]
fn the_async_client_does_the_same_on_any_thread() {
    let Some(site) = Site::start() else { return };
    let first = redirects(&site, 302, &[("http://127.0.0.1", ""), ("http://127.0.0.1", "")]);
    let client = Client::new(reqwest::Client::builder().no_proxy().tls_certs_only([])).unwrap();
    let chain = Chain::new(Policy::default(), &url("https://shop.example/plans/?age=40"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let task = runtime
        .spawn(async move { client.execute_from(client.inner().get(first).build()?, chain).await });
    assert_eq!(runtime.block_on(task).unwrap().unwrap().status(), 200);
    assert_eq!(header(&site, "/1", "referer").unwrap(), "https://shop.example/");
}
