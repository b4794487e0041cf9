//! NSS, through the PKCS #11 message interface that its TLS uses: one context per key and
//! direction, and one call per message.

use super::{Library, Loaded, Request, c_string};
use crate::cipher::{Cipher, Nonce, Tag};
use anyhow::{Result, ensure};
use std::ffi::{c_char, c_int, c_uint, c_ulong, c_void};
use std::ptr::{null, null_mut};

const CKM_AES_GCM: c_ulong = 0x1087;
const CKA_ENCRYPT: c_ulong = 0x104;
const CKA_DECRYPT: c_ulong = 0x105;
const CKA_NSS_MESSAGE: c_ulong = 0x8200_0000;
const CKG_NO_GENERATE: c_ulong = 0;
const PK11_ORIGIN_UNWRAP: c_int = 4;

type Handle = *mut c_void;

/// `SECItem`: a type, the bytes and their length.
#[repr(C)]
struct Item(c_int, *const u8, c_uint);

/// `CK_GCM_MESSAGE_PARAMS`.
#[repr(C)]
struct MessageParams {
    iv: *const u8,
    iv_len: c_ulong,
    iv_fixed_bits: c_ulong,
    iv_generator: c_ulong,
    tag: *mut u8,
    tag_bits: c_ulong,
}

struct Nss {
    slot: Handle,
    import_key: unsafe extern "C" fn(Handle, c_ulong, c_int, c_ulong, &Item, Handle) -> Handle,
    free_key: unsafe extern "C" fn(Handle),
    create_context: unsafe extern "C" fn(c_ulong, c_ulong, Handle, &Item) -> Handle,
    destroy_context: unsafe extern "C" fn(Handle, free: c_int),
    raw_op: unsafe extern "C" fn(
        Handle,
        &mut MessageParams,
        params_len: c_int,
        aad: *const u8,
        aad_len: c_int,
        output: *mut u8,
        written: &mut c_int,
        room: c_int,
        input: *const u8,
        len: c_int,
    ) -> c_int,
}

pub fn load(request: &Request) -> Result<Loaded> {
    let library = Library::open(request.dir.join("conda/lib/libnss3.so"))?;
    // SAFETY: the types are those of nss.h and pk11pub.h, and a second start does nothing.
    let (version, nss) = unsafe {
        let start = library.get::<unsafe extern "C" fn(*const c_char) -> c_int>("NSS_NoDB_Init")?;
        ensure!(start(null()) == 0, "NSS_NoDB_Init failed");
        let nss = Nss {
            slot: library.get::<extern "C" fn() -> Handle>("PK11_GetInternalSlot")?(),
            import_key: library.get("PK11_ImportSymKey")?,
            free_key: library.get("PK11_FreeSymKey")?,
            create_context: library.get("PK11_CreateContextBySymKey")?,
            destroy_context: library.get("PK11_DestroyContext")?,
            raw_op: library.get("PK11_AEADRawOp")?,
        };
        (c_string(library.get::<extern "C" fn() -> *const c_char>("NSS_GetVersion")?()), nss)
    };
    let [sealer, opener] = [CKA_ENCRYPT, CKA_DECRYPT].map(|way| nss.context(request.key, way));
    Ok((version, vec![Box::new(Key { nss, sealer, opener })]))
}

impl Nss {
    fn context(&self, key: &[u8], way: c_ulong) -> Handle {
        let (bytes, none) = (Item(0, key.as_ptr(), key.len() as c_uint), Item(0, null(), 0));
        // SAFETY: NSS copies the bytes, and the context keeps its own reference to the key.
        unsafe {
            let key = (self.import_key)(
                self.slot,
                CKM_AES_GCM,
                PK11_ORIGIN_UNWRAP,
                way,
                &bytes,
                null_mut(),
            );
            assert!(!key.is_null(), "NSS refused the key");
            let context = (self.create_context)(CKM_AES_GCM, CKA_NSS_MESSAGE | way, key, &none);
            assert!(!context.is_null(), "NSS made no context");
            (self.free_key)(key);
            context
        }
    }
}

struct Key {
    nss: Nss,
    sealer: Handle,
    opener: Handle,
}

impl Key {
    /// Seals or opens, as the context says, and tells whether that worked.
    fn crypt(
        &self,
        context: Handle,
        iv: &Nonce,
        aad: &[u8],
        data: &mut [u8],
        tag: &mut Tag,
    ) -> bool {
        let params = &mut MessageParams {
            iv: iv.as_ptr(),
            iv_len: 12,
            iv_fixed_bits: 0,
            iv_generator: CKG_NO_GENERATE,
            tag: tag.as_mut_ptr(),
            tag_bits: 128,
        };
        let (size, aad_len) = (size_of::<MessageParams>() as c_int, aad.len() as c_int);
        let (text, len) = (data.as_mut_ptr(), data.len() as c_int);
        // SAFETY: the context is live, each pointer goes with its length, and NSS writes the IV
        // only when asked to generate it.
        let status = unsafe {
            (self.nss.raw_op)(
                context,
                params,
                size,
                aad.as_ptr(),
                aad_len,
                text,
                &mut 0,
                len,
                text,
                len,
            )
        };
        status == 0
    }
}

impl Cipher for Key {
    fn seal(&mut self, nonce: &Nonce, aad: &[u8], data: &mut [u8], tag: &mut Tag) {
        assert!(self.crypt(self.sealer, nonce, aad, data, tag), "NSS failed to seal");
    }

    fn open(&mut self, nonce: &Nonce, aad: &[u8], data: &mut [u8], tag: &Tag) -> bool {
        self.crypt(self.opener, nonce, aad, data, &mut { *tag })
    }

    fn seal_with_new_key(
        &mut self,
        key: &[u8],
        nonce: &Nonce,
        aad: &[u8],
        data: &mut [u8],
        tag: &mut Tag,
    ) {
        // SAFETY: the context is live, and is replaced at once.
        unsafe { (self.nss.destroy_context)(self.sealer, 1) };
        self.sealer = self.nss.context(key, CKA_ENCRYPT);
        self.seal(nonce, aad, data, tag);
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        for context in [self.sealer, self.opener] {
            // SAFETY: the context is live, and is not used again.
            unsafe { (self.nss.destroy_context)(context, 1) };
        }
    }
}
