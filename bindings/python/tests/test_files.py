"""What holds for the file objects of both formats, and the streams' own seeking."""

import contextlib
import gc
import io
import random
import tarfile
import weakref

import evenkeel_crypto as ek
import pytest
from cryptography import cobblestone
from evenkeel_crypto import _native, age, stream
from kit import flipped, some

KEY, IDENTITY = some(32), age.Identity.generate()
CHUNK = 64 << 10
LENGTHS = [0, 1, CHUNK // 4, CHUNK - 1, CHUNK, CHUNK + 1, 3 * CHUNK]


class Format:
    def __init__(self, name):
        self.name = name

    def writer(self, file):
        if self.name == "stream":
            return stream.Writer(file, KEY, context=b"c")
        return age.Writer(file, recipients=IDENTITY.recipient(), armor=self.name == "armor")

    def reader(self, file):
        if self.name == "stream":
            return stream.Reader(file, KEY, context=b"c")
        return age.Reader(file, identities=IDENTITY)

    def seal(self, data):
        file = io.BytesIO()
        with self.writer(file) as writer:
            assert writer.write(data) == len(data)
        return file.getvalue()

    def open(self, sealed):
        return self.reader(io.BytesIO(sealed)).read()

    def assert_unfinished(self, file):
        with pytest.raises((ek.AuthenticationError, ek.FormatError)):
            self.open(file.getvalue())


@pytest.fixture(params=["stream", "age", "armor"])
def form(request):
    return Format(request.param)


class Trickle(io.RawIOBase):
    """Moves a few bytes at a time, as a pipe does, and fails once when told to."""

    def __init__(self, data=b""):
        self.inner, self.failure = io.BytesIO(data), None

    def fail_once(self):
        failure, self.failure = self.failure, None
        if failure:
            raise failure

    def read(self, size):
        self.fail_once()
        return self.inner.read(min(size, 999))

    def write(self, data):
        self.fail_once()
        return self.inner.write(data[:999])


def test_pieces_of_any_size_come_back(form):
    for data in map(some, LENGTHS):
        file, source, sizes = Trickle(), io.BytesIO(data), random.Random(len(data))
        with form.writer(file) as writer:
            while piece := source.read(sizes.choice([1, 1000, 70000])):
                writer.write(bytearray(piece))
                writer.flush()
        assert writer.closed
        assert not file.closed
        with form.reader(Trickle(file.inner.getvalue())) as reader:
            assert not reader.seekable()
            assert (
                b"".join(iter(lambda s=sizes: reader.read(s.choice([1, 1000, 70000])), b"")) == data
            )


def test_they_serve_as_files_for_the_standard_library(form):
    file = io.BytesIO()
    with io.TextIOWrapper(form.writer(file), "utf-8") as text:
        print("één\ntwee", file=text)
    assert list(io.TextIOWrapper(form.reader(io.BytesIO(file.getvalue())), "utf-8")) == [
        "één\n",
        "twee\n",
    ]

    file = io.BytesIO()
    with form.writer(file) as writer, tarfile.open(fileobj=writer, mode="w|") as archive:
        archive.addfile(tarfile.TarInfo("empty"))
    with tarfile.open(fileobj=form.reader(io.BytesIO(file.getvalue())), mode="r|") as archive:
        assert archive.getnames() == ["empty"]


@pytest.mark.parametrize(
    "wrap",
    [lambda w: w, contextlib.closing, io.BufferedWriter, lambda w: io.TextIOWrapper(w, "utf-8")],
)
@pytest.mark.parametrize("length", [0, 10, CHUNK, 2 * CHUNK + 1])
def test_a_block_that_raises_leaves_no_whole_file(form, wrap, length):
    file = io.BytesIO()
    writer = form.writer(file)
    writer.write(bytes(length))
    with pytest.raises(KeyboardInterrupt), wrap(writer):
        raise KeyboardInterrupt
    writer.close()
    form.assert_unfinished(file)


def test_a_handler_can_still_write_a_whole_file(form):
    begun, within = io.BytesIO(), io.BytesIO()
    writer = form.writer(begun)
    try:
        raise EOFError
    except EOFError:
        writer.finish()
        form.writer(within).close()
    assert form.open(begun.getvalue()) == form.open(within.getvalue()) == b""


@pytest.mark.parametrize(
    "wrap", [lambda w: w, io.BufferedWriter, lambda w: io.TextIOWrapper(w, "utf-8")]
)
def test_a_writer_that_is_dropped_warns_and_does_not_finish(form, wrap):
    file = io.BytesIO()
    with pytest.warns(RuntimeWarning, match="never closed"):
        wrap(form.writer(file)).flush(), gc.collect()
    form.assert_unfinished(file)


@pytest.mark.parametrize(
    "wrap", [lambda w: w, io.BufferedWriter, lambda w: io.TextIOWrapper(w, "utf-8")]
)
def test_a_writer_that_its_file_refers_to_is_collected_and_does_not_finish(form, wrap):
    file = Trickle()
    file.owner, written, is_alive = wrap(form.writer(file)), file.inner, weakref.ref(file)
    gc.collect()
    file.owner.flush()
    del file
    with pytest.warns(RuntimeWarning, match="never closed"):
        gc.collect()
    assert not is_alive()
    form.assert_unfinished(written)


def count_readers_keys():
    return sum(type(each) is _native.Opening for each in gc.get_objects())


def test_a_reader_that_its_file_refers_to_is_collected_with_its_key(form):
    file = Trickle(form.seal(b"data"))
    file.owner = form.reader(file)
    gc.collect()
    before = count_readers_keys()
    assert file.owner.read(2) == b"da"
    del file
    gc.collect()
    assert count_readers_keys() == before - 1


def test_a_reader_that_failed_drops_its_key_when_it_is_closed(form):
    file = Trickle(form.seal(bytes(3 * CHUNK)))
    reader, file.failure = form.reader(file), TimeoutError()
    gc.collect()
    before = count_readers_keys()
    with pytest.raises(TimeoutError) as _kept, reader:
        reader.read()
    assert count_readers_keys() == before - 1


@pytest.mark.parametrize("failure", [OSError(28, "full"), InterruptedError()])
def test_a_failed_write_is_never_finished(form, failure):
    file = Trickle()
    writer, file.failure = form.writer(file), failure
    with pytest.raises(type(failure)) as caught:
        writer.write(bytes(9 * CHUNK))
    assert caught.value is failure
    with pytest.raises(ek.UsageError, match="earlier write failed"):
        writer.close()
    form.assert_unfinished(file.inner)


def test_a_refused_argument_spoils_nothing(form):
    file = io.BytesIO()
    with form.writer(file) as writer:
        with pytest.raises(TypeError):
            writer.write("text")
        writer.write(b"data")
    assert form.open(file.getvalue()) == b"data"
    with pytest.raises(ValueError, match="closed"):
        writer.write(b"more")


def test_a_raw_file_that_takes_nothing_is_an_error(form):
    file = Trickle()
    file.write = lambda _: None
    with pytest.raises(BlockingIOError):
        form.writer(file).close()


def test_the_exception_of_a_read_passes_through(form):
    file = Trickle(form.seal(bytes(3 * CHUNK)))
    reader, file.failure = form.reader(file), TimeoutError()
    # A second read must not go on after a gap.
    for _ in range(2):
        with pytest.raises(TimeoutError):
            reader.read()


def test_an_identity_may_be_in_a_buffer_that_can_be_wiped():
    identity = bytearray(IDENTITY.to_secret_text(), "ascii")
    assert age.decrypt(Format("age").seal(b"data"), identities=identity) == b"data"


@pytest.mark.parametrize("name", ["stream", "age"])
def test_damage_is_raised_again_and_never_given_out(name):
    form, data = Format(name), some(3 * CHUNK)
    sealed = form.seal(data)
    for damaged in flipped(sealed, 2 * CHUNK), sealed[:-1], sealed[:-16], sealed + b"\0":
        reader, given = form.reader(io.BytesIO(damaged)), bytearray()
        with pytest.raises(ek.AuthenticationError):
            any(given.extend(piece) for piece in iter(reader.read1, b""))
        assert given
        assert data.startswith(given)
        with pytest.raises(ek.AuthenticationError):
            reader.read()


def test_a_stream_seeks_as_a_plain_file_does():
    form, data, choices = Format("stream"), some(5 * CHUNK + 7), random.Random(1)
    file = io.BytesIO(b"front" + form.seal(data))
    file.seek(5)
    reader, plain = form.reader(file), io.BytesIO(data)
    for _ in range(100):
        whence, size = choices.randrange(3), choices.choice([0, 5, 20000, 100000])
        offset = choices.randrange(len(data) + 9) - (0, plain.tell(), len(data))[whence]
        assert reader.seek(offset, whence) == plain.seek(offset, whence)
        assert (reader.read(size), reader.tell()) == (plain.read(size), plain.tell())
    with pytest.raises(ValueError, match="-1"):
        reader.seek(-1)


def test_a_stream_needs_its_key_and_context():
    sealed = Format("stream").seal(b"data")
    for key, context in (KEY, b""), (some(32, 1), b"c"):
        with pytest.raises(ek.AuthenticationError, match="key or context"):
            stream.Reader(io.BytesIO(sealed), key, context=context)
    with pytest.raises(ek.InvalidKeyError, match="16 or 32"):
        stream.Writer(io.BytesIO(), bytes(24))


def test_streams_pass_both_ways_with_cryptography():
    def whole(theirs, data):
        return theirs.update(data) + theirs.finalize()

    form = Format("stream")
    for data in map(some, LENGTHS):
        assert whole(cobblestone.Cobblestone256Decryptor(KEY, b"c"), form.seal(data)) == data
        assert form.open(whole(cobblestone.Cobblestone256Encryptor(KEY, b"c"), data)) == data
