/* A .npy file is a signature, a Python dictionary that gives type, order and shape, and values. */
#include "io/npy.h"

#include "io/bytes.h"
#include "io/order.h"
#include "io/output.h"
#include "io/scan.h"
#include "io/values.h"

#include <float.h>

#define SIGNATURE "\x93NUMPY"

typedef struct header {
    char kind;           /* b, i, u, f or c, as in NumPy. */
    size_t number_bytes; /* Of a real value, or of one part of a complex one. */
    bool big_endian, fortran_order;
    io_shape shape;
} header;

static bool recognise(const io_source *source)
{
    return IO_STARTS_WITH(source, SIGNATURE);
}

static texfft_status malformed(void)
{
    return IO_CORRUPT(".npy", "its header is malformed");
}

static bool scan_string(io_scanner *text, io_scanner *inside)
{
    if (!io_scan_word(text, "'") && !io_scan_word(text, "\""))
        return false;
    *inside = (io_scanner){text->at, memchr(text->at, text->at[-1], io_scan_left(text))};
    if (!inside->end)
        return false;
    text->at = inside->end + 1;
    return true;
}

static bool is_numeric(int kind, size_t bytes)
{
    if (!tf_is_power_of_two(bytes))
        return false;
    switch (kind) {
    case 'b':
        return bytes == 1;
    case 'i':
    case 'u':
        return bytes <= 8;
    case 'f':
        return bytes >= 2 && bytes <= tf_max(8, sizeof(long double));
    case 'c':
        return bytes >= 8 && bytes <= 2 * tf_max(8, sizeof(long double));
    default:
        return false;
    }
}

static texfft_status parse_type(io_scanner *text, header *head)
{
    if (io_scan_word(text, "["))
        return IO_REFUSE("the array holds records, not numbers");
    io_scanner type;
    if (!scan_string(text, &type))
        return malformed();
    const io_scanner whole = type;
    const int order = io_peek(&type);
    head->big_endian = order == '>' || (order != '<' && IO_HOST_BIG_ENDIAN);
    type.at += order == '<' || order == '>' || order == '|' || order == '=';
    const int kind = io_peek(&type);
    size_t bytes = 0;
    if (!io_scan_skip(&type, 1) || !io_scan_number(&type, &bytes) || io_scan_left(&type) ||
        !is_numeric(kind, bytes))
        return IO_REFUSE("the array's type '%.*s' is not numeric",
                         (int)tf_min(io_scan_left(&whole), 16), (const char *)whole.at);
    head->kind = (char)kind;
    head->number_bytes = kind == 'c' ? bytes / 2 : bytes;
    return TEXFFT_OK;
}

static texfft_status parse_order(io_scanner *text, header *head)
{
    head->fortran_order = io_scan_word(text, "True");
    return head->fortran_order || io_scan_word(text, "False") ? TEXFFT_OK : malformed();
}

static texfft_status parse_shape(io_scanner *text, header *head)
{
    io_shape shape = {0};
    if (!io_scan_word(text, "("))
        return malformed();
    for (size_t length; io_scan_number(text, &length);) {
        if (shape.rank == IO_MAX_RANK)
            return IO_REFUSE("the array has more than %d axes", IO_MAX_RANK);
        shape.size[shape.rank++] = length;
        io_scan_word(text, "L"); /* Python 2. */
        if (!io_scan_word(text, ","))
            break;
    }
    head->shape = shape.rank ? shape : (io_shape){1, {1}};
    return io_scan_word(text, ")") ? TEXFFT_OK : malformed();
}

static texfft_status parse_header(io_scanner *text, header *head)
{
    static const struct {
        const char *name;
        texfft_status (*parse)(io_scanner *text, header *head);
    } keys[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};

    unsigned seen = 0;
    if (!io_scan_word(text, "{"))
        return malformed();
    for (io_scanner key; scan_string(text, &key);) {
        size_t k = 0;
        while (k < TF_COUNT(keys) && !io_scan_word(&key, keys[k].name))
            k++;
        if (k == TF_COUNT(keys) || io_scan_left(&key) || !io_scan_word(text, ":"))
            return malformed();
        TF_TRY(keys[k].parse(text, head));
        seen |= 1u << k;
        if (!io_scan_word(text, ","))
            break;
    }
    return io_scan_word(text, "}") && seen == (1u << TF_COUNT(keys)) - 1 ? TEXFFT_OK : malformed();
}

static double number_at(const unsigned char *bytes, const header *head)
{
    const size_t size = head->number_bytes;
    if (size > sizeof(double)) {
        /* The file does not say which long double it means, so like NumPy we assume our own. */
        unsigned char ordered[sizeof(long double)];
        for (size_t i = 0; i < sizeof ordered; i++)
            ordered[i] = bytes[head->big_endian == IO_HOST_BIG_ENDIAN ? i : size - 1 - i];
        long double value;
        memcpy(&value, ordered, sizeof value);
        return (double)value;
    }
    const uint64_t word = io_integer(bytes, size, head->big_endian);
    switch (head->kind) {
    case 'b':
        return word != 0;
    case 'u':
        return (double)word;
    case 'i':
        return io_signed_value(word, 8 * (int)size);
    default:
        return io_float_value(word, 8 * (int)size);
    }
}

/* Converts the values in the file's order, and steps through their places in C order. */
static texfft_status convert(const io_array *array, const io_input *input, size_t offset,
                             const header *head)
{
    unsigned char piece[1 << 16]; /* It holds a whole number of values of any type. */
    const io_sample sample = io_float_sample(array->precision);
    const io_shape *shape = &array->shape;
    const size_t parts = array->is_complex ? 2 : 1, count = io_shape_count(shape);
    size_t stride[IO_MAX_RANK] = {0}, index[IO_MAX_RANK] = {0}, place = 0;
    for (int axis = shape->rank - 1; axis >= 0; axis--)
        stride[axis] = axis == shape->rank - 1 ? 1 : stride[axis + 1] * shape->size[axis + 1];

    const size_t total = count * parts * head->number_bytes;
    for (size_t at = 0; at < total;) {
        if (at % sizeof piece == 0 &&
            !io_input_copy(input, piece, offset + at, tf_min(sizeof piece, total - at)))
            return IO_TRUNCATED(".npy");
        for (size_t part = 0; part < parts; part++, at += head->number_bytes) {
            const double value = number_at(piece + at % sizeof piece, head);
            if (sample == IO_FLOAT32 && fabs(value) > FLT_MAX && isfinite(value))
                return IO_REFUSE("the value %g is beyond single precision", value);
            io_store(array->data, sample, place * parts + part, value);
        }
        place += !head->fortran_order;
        for (int axis = 0; head->fortran_order && axis < shape->rank; axis++) {
            place += stride[axis];
            if (++index[axis] < shape->size[axis])
                break;
            place -= stride[axis] * index[axis];
            index[axis] = 0;
        }
    }
    return TEXFFT_OK;
}

texfft_status io_npy_read(io_array *array, io_encoding *stored, const io_source *source)
{
    io_scanner file = {source->bytes, source->bytes + source->size};
    if (!io_scan_skip(&file, 8))
        return IO_TRUNCATED(".npy");
    const int version = source->bytes[6];
    if (version < 1 || version > 3)
        return IO_REFUSE("the .npy file is of version %d, and only 1 to 3 are known", version);
    const size_t length_bytes = version == 1 ? 2 : 4;
    if (!io_scan_skip(&file, length_bytes))
        return IO_TRUNCATED(".npy");
    const unsigned char *text = file.at;
    if (!io_scan_skip(&file, io_little(source->bytes + 8, length_bytes)))
        return IO_TRUNCATED(".npy");
    header head = {0};
    TF_TRY(parse_header(&(io_scanner){text, file.at}, &head));

    *stored = (io_encoding){.bits = head.kind == 'b' ? 1 : (int)tf_min(8 * head.number_bytes, 64),
                            .floating = head.kind == 'f' || head.kind == 'c',
                            .is_signed = head.kind == 'i'};
    const io_array like = {.shape = head.shape,
                           .is_complex = head.kind == 'c',
                           .precision = io_precision_for(stored, source)};
    const size_t count = io_shape_count(&head.shape);
    if (count > source->options.max_pixels)
        return IO_REFUSE("the array is too large: its values exceed the limit of %zu, which "
                         "--max-pixels raises",
                         source->options.max_pixels);
    if (tf_multiply(count, head.number_bytes << like.is_complex) > io_scan_left(&file))
        return IO_TRUNCATED(".npy");
    const io_input *input = &source->input;
    const size_t offset = (size_t)(file.at - source->bytes);
    io_input_release(input);
    TF_TRY(io_array_create(array, &like));
    if ((head.kind != 'f' && head.kind != 'c') || head.fortran_order ||
        head.big_endian != IO_HOST_BIG_ENDIAN ||
        head.number_bytes != io_sample_bytes(io_float_sample(like.precision)))
        return convert(array, input, offset, &head);
    return io_input_copy(input, array->data, offset, io_array_bytes(array)) ? TEXFFT_OK
                                                                            : IO_TRUNCATED(".npy");
}

/* A header has no place for a name, so texfft's mark is a second space before its brace. */
#define MARKED_END "),  }"

static bool is_marked(const io_source *source)
{
    const unsigned char *end =
        source->size > 10 ? memchr(source->bytes + 10, '\n', source->size - 10) : NULL;
    return end &&
           memmem(source->bytes, (size_t)(end - source->bytes), MARKED_END, strlen(MARKED_END));
}

static void write_header(FILE *stream, const io_shape *shape, char kind, size_t value_bytes,
                         bool marked)
{
    char text[320];
    int length =
        snprintf(text, sizeof text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                 IO_HOST_BIG_ENDIAN ? '>' : '<', kind, value_bytes);
    for (int axis = 0; axis < shape->rank; axis++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%zu%s", axis ? " " : "",
                           shape->size[axis], axis == 0 || axis < shape->rank - 1 ? "," : "");
    length +=
        snprintf(text + length, sizeof text - (size_t)length, "%s", marked ? MARKED_END : "), }");

    /* Spaces and a line break bring the values to a multiple of 64 bytes. */
    unsigned char lead[10] = SIGNATURE "\x01";
    const size_t padded = tf_round_up(sizeof lead + (size_t)length + 1, 64) - sizeof lead;
    io_put_integer(lead + 8, 2, false, padded);
    fwrite(lead, 1, sizeof lead, stream);
    fprintf(stream, "%-*s\n", (int)padded - 1, text);
}

void io_npy_write(const io_array *array, FILE *stream)
{
    const size_t number_bytes = io_sample_bytes(io_float_sample(array->precision));
    write_header(stream, &array->shape, array->is_complex ? 'c' : 'f',
                 number_bytes << array->is_complex, true);
    io_write_bulk(stream, array->data, io_array_bytes(array));
}

static texfft_status write_picture(const io_picture *picture, const io_sink *sink)
{
    const io_axes axes = io_planar_axes(picture);
    write_header(sink->stream, &axes.shape, 'f', (size_t)sink->encoding.bits / 8, sink->marked);
    io_walk walk = io_walk_of(picture, &axes);
    io_walk_write(&walk, sink, false, io_picture_samples(picture));
    return TEXFFT_OK;
}

/* It has no reader of pictures: read.c takes it for an array first. */
const io_format io_npy = {
    .name = ".npy",
    .extensions = {"npy"},
    .capabilities = IO_HAS_FLOAT | IO_HAS_ANY_NUMBER | IO_HAS_STACKS,
    .longest_side = SIZE_MAX,
    .recognise = recognise,
    .write = write_picture,
    .is_marked = is_marked,
};
