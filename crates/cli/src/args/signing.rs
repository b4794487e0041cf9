//! The arguments of `sign` and `verify`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};

use super::PassphraseSource;

pub(crate) const DEFAULT_NAMESPACE: &str = "file";

pub(super) const SIGN_EXAMPLES: &str = "\
Examples:
  ssh-keygen -t ed25519 -f release_key     # if you have no key yet
  evenkeel sign -k release_key app.tar.gz
  tar -c photos | evenkeel sign -k ~/.ssh/id_ed25519 -n backups -o photos.sig";

pub(super) const VERIFY_EXAMPLES: &str = "\
Examples:
  evenkeel verify -k release_key.pub app.tar.gz
  evenkeel verify -k allowed_signers -I alice@example.com app.tar.gz
  evenkeel verify -k minisign.pub tool.zip
  tar -c photos | evenkeel verify -k ~/.ssh/id_ed25519.pub -n backups -s photos.sig";

#[derive(Args)]
pub(crate) struct Sign {
    /// The private key: Ed25519, ECDSA or RSA, as OpenSSH, PEM, DER or JWK. ssh-keygen makes one
    #[arg(short, long, value_name = "KEY", value_hint = ValueHint::FilePath)]
    pub(crate) key: PathBuf,
    /// What the signature is for, so that it serves for nothing else
    #[arg(short, long, default_value = DEFAULT_NAMESPACE, value_hint = ValueHint::Other)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub(crate) namespace: String,
    #[command(flatten)]
    pub(crate) source: PassphraseSource,
    /// Write to OUT [default: FILE.sig, or standard output for standard input]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,
    /// Replace OUT even if it is not a signature by this key in this namespace, or the input is a stream
    #[arg(long)]
    pub(crate) force: bool,
    /// The file to sign [default: standard input]
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) input: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Verify {
    /// The keys to trust: a .pub, authorized_keys or allowed_signers file, one public key as PEM,
    /// DER or JWK, or minisign keys
    #[arg(short, long, value_name = "PUBLIC_KEY", value_hint = ValueHint::FilePath)]
    pub(crate) key: PathBuf,
    /// What the signature must be for [default: file]
    #[arg(short, long, value_parser = NonEmptyStringValueParser::new())]
    #[arg(value_hint = ValueHint::Other)]
    pub(crate) namespace: Option<String>,
    /// Accept only a key that an allowed_signers file lists for NAME
    #[arg(short = 'I', long, value_name = "NAME", value_hint = ValueHint::Other)]
    pub(crate) signer: Option<String>,
    /// Read the signature from SIGNATURE [default: FILE.sig or FILE.minisig]
    #[arg(short, long, value_hint = ValueHint::FilePath)]
    pub(crate) signature: Option<PathBuf>,
    /// The file that was signed [default: standard input]
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) input: Option<PathBuf>,
}
