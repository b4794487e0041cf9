//! Servers that are hardened or unusual: they are scanned in full, and measured truly.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::Stdio;

use evenkeel::hash::Sha256;
use evenkeel::ml_dsa::{self, MlDsa44, MlDsa65, MlDsa87, ParameterSet};
use serde_json::{Value, json};

use crate::ssh_facts::{SCAN, scan, scan_with_floor};
use crate::support::ssh_mock::{Mock, ed25519_key, fields, positive};
use crate::support::sshd::{ED25519, Sshd};
use crate::support::{
    Dir, Endpoint, Running, assert_has, checks, need, output, peer, strings, unused_address,
};

#[test]
fn a_server_with_only_post_quantum_algorithms_is_scanned_in_full() {
    const FAMILY: &str = "ssh-mldsa44-ed25519@openssh.com";
    let sshd = need!(Sshd::current(ED25519, ""));
    output(sshd.keygen("-q -t mldsa44-ed25519 -f composite -N").arg(""));
    output(&mut sshd.keygen("-q -s composite -h -I test -n 127.0.0.1 composite.pub"));
    sshd.use_keys(&["composite"]);
    let (endpoint, certificate) = (sshd.listen(), sshd.dir.path("composite-cert.pub"));
    for kex in [
        "mlkem768x25519-sha256",
        "mlkem768nistp256-sha256",
        "sntrup761x25519-sha512",
        "sntrup761x25519-sha512@openssh.com",
    ] {
        let keys =
            format!("HostKeyAlgorithms ssh-mldsa*\nHostCertificate {}", certificate.display());
        sshd.configure(&format!("KexAlgorithms {kex}\n{keys}"));
        let report = scan(&endpoint);
        assert_eq!(
            (&report["compliance"]["grade"], &report["post_quantum"]),
            (&json!("A"), &json!(true))
        );
        assert!(
            !checks(&report, "warning").iter().any(|it| it.starts_with("unknown")),
            "{report:#}"
        );
        assert_eq!(report["auth_methods"][0], "publickey");
        let key = &report["keys"][FAMILY];
        let line =
            format!("{} {} ", key["length"], key["fingerprints"]["openssh"].as_str().unwrap());
        assert!(output(&mut sshd.keygen("-l -f composite")).starts_with(&line));
        assert_eq!(report["host_certificates"][FAMILY]["ca"], *key);
    }
}

#[test]
fn the_hybrids_that_openssh_lacks_work_with_asyncssh() {
    let (python, dir) = (need!(peer("python/bin/python")), Dir::new());
    let script = include_str!("support/hybrid_server.py");
    let mut server = Running::start(dir.tool(python, "-c").arg(script).stdout(Stdio::piped()));
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let [port, fingerprints @ ..] = <[&str; 3]>::try_from(Vec::from_iter(line.split(' '))).unwrap();
    let report = dir.one(&format!("{SCAN} 127.0.0.1:{port}"));
    assert_eq!(report["compliance"]["grade"], "A", "{report:#}");
    for (family, expected) in
        ["ssh-mldsa44-ed25519", "ssh-mldsa87-p384"].into_iter().zip(fingerprints)
    {
        assert_eq!(report["keys"][family]["fingerprints"]["openssh"], expected);
        assert_eq!(report["host_certificates"][family]["signature_is_valid"], true);
    }
}

#[test]
fn ml_dsa_is_verified_alone_and_both_halves_of_the_composite_count() {
    fn alone<P: ParameterSet>(name: &'static str, context: &'static [u8]) -> Value {
        let key = ml_dsa::PrivateKey::<P>::generate().unwrap();
        let blob = fields(&[name.as_bytes(), key.public_key().as_bytes()]);
        let sign = move |it: &[u8]| {
            fields(&[name.as_bytes(), key.sign_with_context(it, context).unwrap().as_ref()])
        };
        Dir::new().one(&format!("{SCAN} {}", Mock::new(name, blob, Box::new(sign)).listen()))
    }
    for report in [
        alone::<MlDsa44>("ssh-mldsa-44", b""),
        alone::<MlDsa65>("ssh-mldsa-65", b""),
        alone::<MlDsa87>("ssh-mldsa-87", b""),
    ] {
        assert_eq!(report["compliance"]["grade"], "A", "{report:#}");
    }
    assert_has(&alone::<MlDsa44>("ssh-mldsa-44", b"other")["error"], "its signature is wrong");

    const NAME: &str = "ssh-mldsa44-ed25519";
    const LABEL: &[u8] = b"COMPSIG-MLDSA44-Ed25519-SHA512";
    for spoilt in [None, Some(0), Some(2420 + 40)] {
        let lattice = ml_dsa::PrivateKey::<MlDsa44>::generate().unwrap();
        let curve = evenkeel::ed25519::PrivateKey::generate().unwrap();
        let public = [lattice.public_key().as_bytes(), curve.public_key().as_bytes()].concat();
        let sign = move |it: &[u8]| {
            let digest = evenkeel::hash::Sha512::digest(it);
            let it = [b"CompositeAlgorithmSignatures2025", LABEL, &[0], &digest].concat();
            let mut both =
                [&lattice.sign_with_context(&it, LABEL).unwrap()[..], &curve.sign(&it)].concat();
            spoilt.into_iter().for_each(|place| both[place] ^= 1);
            fields(&[NAME.as_bytes(), &both])
        };
        let server = Mock::new(NAME, fields(&[NAME.as_bytes(), &public]), Box::new(sign)).listen();
        assert_eq!(Dir::new().one(&format!("{SCAN} {server}"))["scanned"], spoilt.is_none());
    }
}

#[test]
fn an_rsa_key_is_the_same_whichever_type_its_blob_has() {
    let sshd = need!(Sshd::new(&["rsa-2048"], ""));
    let expected = scan(&sshd.listen())["keys"].take();
    output(sshd.keygen("-q -p -m PKCS8 -f rsa-2048 -N").arg(""));
    for stated in ["rsa-sha2-256", "rsa-sha2-512", "ssh-dss"] {
        let parsed = evenkeel::keys::PrivateKey::parse(sshd.dir.read("rsa-2048").as_bytes());
        let Ok(evenkeel::keys::PrivateKey::Rsa(key)) = parsed else { panic!("no RSA key") };
        let blob = fields(&[
            stated.as_bytes(),
            &[1, 0, 1],
            &positive(key.public_key().modulus()),
            b"",
            b"",
        ]);
        let sign =
            move |it: &[u8]| fields(&[b"rsa-sha2-256", &key.sign_pkcs1::<Sha256>(it).unwrap()]);
        let report = sshd
            .dir
            .one(&format!("{SCAN} {}", Mock::new("rsa-sha2-256", blob, Box::new(sign)).listen()));
        if stated == "ssh-dss" {
            assert_has(&report["error"], "its type is ssh-dss");
        } else {
            assert_eq!((&report["keys"], &report["compliance"]["grade"]), (&expected, &json!("A")));
        }
    }
}

#[test]
fn a_server_that_lets_anyone_in_gets_f_unless_the_policy_lists_that() {
    let dir = Dir::new();
    let serve = |answer| {
        let (key, sign) = ed25519_key();
        let mut mock = Mock::new("ssh-ed25519", fields(&[b"ssh-ed25519", &key]), sign);
        mock.answer = answer;
        mock.listen()
    };
    let open = serve(vec![52]);
    for (policy, grade) in [
        ("ssh_version: 2", "F"),
        ("warn_on: [weak_algorithms]", "F"),
        ("allow: {auth_methods: ['*']}", "F"),
        ("allow: {auth_methods: [none]}", "A"),
    ] {
        dir.write("policy.yml", policy);
        let report = dir.one(&format!("{SCAN} {open} -P policy.yml"));
        assert_eq!(report["compliance"]["grade"], grade, "{policy}");
        assert_eq!(checks(&report, "failure"), ["no_authentication"][..usize::from(grade == "F")]);
    }
    let closed = scan(&serve(Mock::refusal("none,publickey")));
    assert_eq!(
        (strings(&closed["auth_methods"]), checks(&closed, "failure")),
        (vec!["publickey"], vec![])
    );
}

/// Hangs up on a client that prefers a group under `floor`, as some devices do.
fn with_floor(server: SocketAddr, floor: u32) -> Endpoint {
    Endpoint::new(move |mut client, _| {
        let mut server = TcpStream::connect(server).unwrap();
        let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        let mut buffer = [0; 1 << 14];
        while let Ok(len @ 1..) = client.read(&mut buffer) {
            // The request is a packet of 24 bytes, after which the client waits.
            if let Some(&[0, 0, 0, 20, _, 34, _, _, _, _, a, b, c, d, ..]) =
                buffer[..len].last_chunk::<24>()
                && u32::from_be_bytes([a, b, c, d]) < floor
            {
                break;
            }
            let _ = server.write_all(&buffer[..len]);
        }
        let _ = [client, server].map(|stream| stream.shutdown(Shutdown::Both));
    })
}

#[test]
fn the_smallest_group_is_found_behind_a_fallback_and_behind_a_floor() {
    const GEX: &str = "diffie-hellman-group-exchange-sha256";
    let (old, current) = (need!(Sshd::new(ED25519, "")), need!(Sshd::current(ED25519, "")));
    let moduli = current.dir.read("etc/moduli");
    let large: Vec<_> =
        moduli.lines().filter(|line| line.split(' ').nth(4) == Some("3071")).collect();
    let large = large.join("\n") + "\n";
    current.dir.write("etc/moduli", &large);
    old.dir.write("moduli", &large);
    let real = old.listen();
    if scan(&real)["server_banner"].as_str().unwrap().starts_with("SSH-2.0-OpenSSH_1") {
        return evenkeel_testkit::skip(
            "this needs the fallback of a system sshd before version 10",
        );
    }
    for kex in [GEX.to_owned(), format!("curve25519-sha256,{GEX}")] {
        old.configure(&format!(
            "ModuliFile {}\nKexAlgorithms {kex}",
            old.dir.path("moduli").display()
        ));
        current.configure(&format!("KexAlgorithms {kex}"));
        for (endpoint, bits) in
            [(old.listen(), 2048), (with_floor(real.address, 3072), 3072), (current.listen(), 3072)]
        {
            let report = scan_with_floor(&endpoint);
            assert_eq!(report["group_exchange_bits"], bits, "{kex} {report:#}");
            assert_eq!(checks(&report, "failure"), ["small_group"][..usize::from(bits < 3072)]);
        }
    }
    let report = scan_with_floor(&with_floor(real.address, 9999));
    assert_has(&report["error"], "cannot learn the size of the Diffie-Hellman group");
}

#[test]
fn a_penalty_is_waited_out_and_is_never_a_grade() {
    let config = "PerSourcePenalties noauth:2s min:1s\nKexAlgorithms curve25519-sha256";
    let (sshd, address) =
        (need!(Sshd::current(&["ed25519-256", "ecdsa-256"], config)), unused_address());
    let _daemon = sshd.daemon(&[address]);
    // sshd counts a connection a moment after its end, so it may take a second scan to meet the penalty.
    let met = (0..20).any(|_| {
        let ran = sshd.dir.run(&format!("{SCAN} {address} -u -V info"));
        assert_eq!((ran.status, &ran.reports()[0]["compliance"]["grade"]), (0, &json!("A")));
        ran.err.contains("the scan waits")
    });
    assert!(met);

    let always = Endpoint::saying("Not allowed at this time\r\n");
    let ran = sshd.dir.run(&format!("{SCAN} {always} -u --penalty-wait 1"));
    let report = &ran.reports()[0];
    assert_has(&report["error"], "PerSourcePenaltyExemptList");
    assert_eq!((ran.status, always.connections()), (1, 3));
    assert_eq!([&report["scanned"], &report["compliance"]["grade"]], [&json!(false), &Value::Null]);
}
