//! Requests to an address that the user has set.

use std::net::IpAddr;

use reqwest::Url;
use reqwest::blocking::Client;

pub(crate) fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

pub(crate) fn client_for(url: &Url) -> reqwest::Result<Client> {
    #[expect(
        deprecated,
        reason = "ring has no post-quantum exchange, but builds with only a C compiler"
    )]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only if a provider is already installed.
    let _ = provider.install_default();
    // A redirect would carry what is sent to wherever it points.
    let mut builder = Client::builder().redirect(reqwest::redirect::Policy::none());
    if is_local(url) {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        // A machine with no root certificates can still do without TLS.
        builder = builder.tls_certs_only([]);
    }
    builder.build()
}

pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
