//! The command line. Help, completions and the man page all come from here.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueHint};

use crate::message::escape;

const AFTER_HELP: &str = "\
Examples:
  evenkeel keygen -o secret.key
  evenkeel encrypt -k secret.key report.pdf -o report.pdf.enc
  evenkeel decrypt -k secret.key report.pdf.enc -o report.pdf

Exit status:
  0 on success, 1 on failure, 2 on a wrong call";

const KEYGEN_EXAMPLES: &str = "\
Examples:
  evenkeel keygen -o secret.key
  evenkeel keygen -o - | pass insert -m backups";

const ENCRYPT_EXAMPLES: &str = "\
Examples:
  evenkeel encrypt --new-key secret.key report.pdf -o report.pdf.enc
  evenkeel encrypt -k secret.key --context invoices may.csv -o may.enc
  tar -c photos | evenkeel encrypt -k secret.key -o photos.enc";

const DECRYPT_EXAMPLES: &str = "\
Examples:
  evenkeel decrypt -k secret.key report.pdf.enc -o report.pdf
  evenkeel decrypt -k secret.key --context invoices may.enc -o may.csv
  evenkeel decrypt -k <(pass show backups) photos.enc | tar -x";

const CPU_EXAMPLES: &str = "\
Examples:
  evenkeel cpu
  EVENKEEL_CPU_DISABLE=avx512f,vaes evenkeel cpu";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(evenkeel completions bash)
  evenkeel completions fish > ~/.config/fish/completions/evenkeel.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  evenkeel man | man -l -
  evenkeel man > ~/.local/share/man/man1/evenkeel.1";

const KEY_HELP: &str = "Read the key from KEYFILE, or from standard input if that is '-'";
const KEY_LONG_HELP: &str = "\
Read the key from KEYFILE, or from standard input if that is '-'.

The file holds 32 or 64 hex digits, padded base64 of 16 or 32 bytes, or exactly 16 or 32 raw \
bytes. Text may have spaces, blank lines and '#' comments. A password is not a key.";

/// Encrypt files and pipes with AES-GCM, in constant time and on all cores
///
/// evenkeel encrypts files and pipes of any size under a key file, with AES-GCM in the Cobblestone
/// format (c2sp.org/chunked-encryption). Decryption notices any change to a file, and releases
/// only what it has verified.
#[derive(Parser)]
#[command(name = "evenkeel", bin_name = "evenkeel", version, after_help = AFTER_HELP)]
#[command(max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a new key
    ///
    /// The key is 32 random bytes, written as hex to a file that only its owner can read. What is
    /// encrypted with it cannot be recovered without it, so keep a copy.
    #[command(after_help = KEYGEN_EXAMPLES)]
    Keygen {
        /// Write the key to FILE, which must not exist, or to standard output if that is '-'
        #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        output: PathBuf,
    },
    /// Encrypt a file or standard input
    ///
    /// An output file appears only when it is whole and on the disk. Ciphertext is never written
    /// to a terminal.
    #[command(after_help = ENCRYPT_EXAMPLES)]
    Encrypt(Encrypt),
    /// Decrypt a file or standard input
    ///
    /// An output file appears only when all of the input has been verified, and a new one can be
    /// read only by its owner. A pipe gets each chunk once that chunk is verified, so only the
    /// exit status says that it got everything.
    #[command(after_help = DECRYPT_EXAMPLES)]
    Decrypt(Decrypt),
    /// Show which code was chosen for this CPU
    ///
    /// EVENKEEL_CPU_DISABLE hides features from every command. It is a comma-separated list of
    /// the names shown here, or 'all'. It can only select slower constant-time code.
    #[command(after_help = CPU_EXAMPLES)]
    Cpu,
    /// Print a completion script for a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = MAN_EXAMPLES)]
    Man,
}

#[derive(Args)]
#[command(group = ArgGroup::new("secret").required(true))]
pub(crate) struct Encrypt {
    #[arg(short, long, value_name = "KEYFILE", value_hint = ValueHint::FilePath, group = "secret")]
    #[arg(help = KEY_HELP, long_help = KEY_LONG_HELP)]
    pub(crate) key: Option<PathBuf>,
    /// Make a new key, and store it in KEYFILE, which must not exist
    #[arg(long, value_name = "KEYFILE", value_hint = ValueHint::FilePath, group = "secret")]
    pub(crate) new_key: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) data: Data,
}

#[derive(Args)]
pub(crate) struct Decrypt {
    #[arg(short, long, value_name = "KEYFILE", value_hint = ValueHint::FilePath)]
    #[arg(help = KEY_HELP, long_help = KEY_LONG_HELP)]
    pub(crate) key: PathBuf,
    #[command(flatten)]
    pub(crate) data: Data,
}

#[derive(Args)]
pub(crate) struct Data {
    /// A label that must be the same to encrypt and to decrypt; it is not stored
    #[arg(long, value_name = "TEXT", value_hint = ValueHint::Other)]
    pub(crate) context: Option<OsString>,
    /// Write to OUT, replacing a file of that name [default: standard output]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,
    /// The file to read [default: standard input]
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    pub(crate) input: Option<PathBuf>,
}

/// Exits after printing help, or on a wrong call.
pub(crate) fn parse() -> Command {
    Cli::try_parse().map(|cli| cli.command).unwrap_or_else(|error| {
        // clap quotes arguments as they are, and a glob can bring in any file name.
        let harmless = env::args_os().map(|argument| escape(&argument));
        Cli::try_parse_from(harmless).err().unwrap_or(error).exit()
    })
}
