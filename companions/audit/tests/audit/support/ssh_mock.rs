//! An SSH server for what sshd refuses to do. It goes as far as the first answer about authentication.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use evenkeel::aead::AesGcm;
use evenkeel::ed25519;
use evenkeel::hash::Sha256;
use evenkeel_rustls::kx_group::X25519;

use super::Endpoint;
use super::sshd::{lists, packet, string};

pub(crate) fn fields(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| string(part)).collect()
}

/// The digits of an mpint.
pub(crate) fn positive(digits: &[u8]) -> Vec<u8> {
    let digits = &digits[digits.iter().take_while(|&&digit| digit == 0).count()..];
    [&[0][..usize::from(digits[0] >> 7)], digits].concat()
}

/// Gives a whole signature, with the name of its algorithm.
pub(crate) type Signer = Box<dyn Fn(&[u8]) -> Vec<u8> + Send + Sync>;

/// The public key, and what signs with it.
pub(crate) fn ed25519_key() -> ([u8; 32], Signer) {
    let key = ed25519::PrivateKey::generate().unwrap();
    (*key.public_key().as_bytes(), Box::new(move |it| fields(&[b"ssh-ed25519", &key.sign(it)])))
}

pub(crate) struct Mock {
    algorithm: String,
    blob: Vec<u8>,
    sign: Signer,
    /// The message that answers the method "none".
    pub(crate) answer: Vec<u8>,
}

impl Mock {
    pub(crate) fn new(algorithm: &str, blob: Vec<u8>, sign: Signer) -> Self {
        Self { algorithm: algorithm.into(), blob, sign, answer: Self::refusal("publickey") }
    }

    pub(crate) fn refusal(methods: &str) -> Vec<u8> {
        [&[51][..], &string(methods.as_bytes()), &[0]].concat()
    }

    pub(crate) fn listen(self) -> Endpoint {
        Endpoint::new(move |stream, _| _ = self.serve(&stream))
    }

    pub(crate) fn listen_at(self: &Arc<Self>, address: SocketAddr) -> Endpoint {
        let mock = self.clone();
        Endpoint::at(address, move |stream, _| _ = mock.serve(&stream))
    }

    fn serve(&self, mut stream: &TcpStream) -> std::io::Result<()> {
        const BANNER: &str = "SSH-2.0-Mock";
        let kex = "curve25519-sha256,kex-strict-s-v00@openssh.com";
        let offer = lists(kex, &self.algorithm, ["aes256-gcm@openssh.com"; 2]);
        stream.write_all(&[BANNER.as_bytes(), b"\r\n", &packet(&offer)].concat())?;
        let (mut reader, mut client) = (BufReader::new(stream), String::new());
        reader.read_line(&mut client)?;
        let mut receive = || -> std::io::Result<Vec<u8>> {
            let mut head = [0; 4];
            reader.read_exact(&mut head)?;
            let mut body = vec![0; u32::from_be_bytes(head) as usize];
            reader.read_exact(&mut body)?;
            Ok(body[1..body.len() - usize::from(body[0])].to_vec())
        };
        let (their_offer, init) = (receive()?, receive()?);
        let done = X25519.start_and_complete(&init[5..]).unwrap();
        let shared = positive(done.secret.secret_bytes());
        let (client, theirs) = (client.trim_end().as_bytes(), &init[5..]);
        let hash = Sha256::digest(fields(&[
            client,
            BANNER.as_bytes(),
            &their_offer,
            &offer,
            &self.blob,
            theirs,
            &done.pub_key,
            &shared,
        ]));
        let reply = [vec![31], fields(&[&self.blob, &done.pub_key, &(self.sign)(&hash)])].concat();
        stream.write_all(&[packet(&reply), packet(&[21])].concat())?;

        // The client's next two messages are always the same, so their answers need not wait.
        let derive =
            |letter| Sha256::digest([&string(&shared)[..], &hash, &[letter], &hash].concat());
        let (key, iv) = (AesGcm::new(&derive(b'D')).unwrap(), derive(b'B'));
        let first = u128::from_be_bytes(iv[..16].try_into().unwrap()) >> 32;
        let accept = [vec![6], string(b"ssh-userauth")].concat();
        for (count, message) in (first..).zip([&accept, &self.answer]) {
            let padding = (message.len() + 5).next_multiple_of(16) - message.len() - 1;
            let mut sealed = string(&[&[padding as u8], &message[..], &vec![0; padding]].concat());
            let (length, body) = sealed.split_at_mut(4);
            let nonce: [u8; 12] = count.to_be_bytes()[4..].try_into().unwrap();
            let tag = key.seal_in_place(&nonce, length, body).unwrap();
            stream.write_all(&[&sealed[..], &tag].concat())?;
        }
        std::io::copy(&mut reader, &mut std::io::sink()).map(drop)
    }
}
