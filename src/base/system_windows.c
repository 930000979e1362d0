/* The system interface on Windows. */
#include "base/system.h"

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <process.h>
#include <stdlib.h>
#include <string.h>

/* In UTF-16 units. A longer path counts as one that does not exist. */
enum { PATH_UNITS = 4096 };

typedef struct wide_text {
    wchar_t units[PATH_UNITS];
} wide_text;

static const wchar_t *widen(wide_text *wide, const char *text)
{
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->units, PATH_UNITS))
        wide->units[0] = L'\0';
    return wide->units;
}

static bool add_narrowed(tf_text *text, const wchar_t *wide)
{
    char bytes[3 * PATH_UNITS];
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, bytes, sizeof bytes, NULL, NULL))
        return false;
    tf_text_add(text, bytes);
    return true;
}

double tf_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

/* ---- Threads --------------------------------------------------------------------------------- */

_Static_assert(sizeof(tf_mutex) == sizeof(SRWLOCK) &&
                   sizeof(tf_condition) == sizeof(CONDITION_VARIABLE),
               "each is one pointer, which starts as null");

int tf_cores(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    int count = 0;
    for (; allowed; allowed &= allowed - 1)
        count++;
    return count > 0 ? count : 1;
}

void tf_lock(tf_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void tf_unlock(tf_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void tf_wait(tf_condition *condition, tf_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void tf_wake_all(tf_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

long tf_atomic_get(tf_atomic *counter)
{
    return InterlockedCompareExchange(&counter->value, 0, 0);
}

void tf_atomic_set(tf_atomic *counter, long value)
{
    InterlockedExchange(&counter->value, value);
}

long tf_atomic_add(tf_atomic *counter, long step)
{
    return InterlockedExchangeAdd(&counter->value, step) + step;
}

static void WINAPI free_thread_data(void *data)
{
    HeapFree(GetProcessHeap(), 0, data);
}

static BOOL CALLBACK allocate_slot(INIT_ONCE *once, void *slot, void **result)
{
    (void)once, (void)result;
    /* A thread that ends calls into this module, so it must stay loaded. */
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, slot,
                       &module);
    *(DWORD *)slot = FlsAlloc(free_thread_data);
    return TRUE;
}

/* MinGW's _Thread_local would make every user ship its runtime DLLs. */
tf_thread_data *tf_this_thread(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    static DWORD slot;
    static tf_thread_data spare; /* Shared by threads for which memory ran out. */
    InitOnceExecuteOnce(&once, allocate_slot, &slot, NULL);
    tf_thread_data *data = FlsGetValue(slot);
    if (data)
        return data;
    data = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, sizeof *data);
    if (data && FlsSetValue(slot, data))
        return data;
    free_thread_data(data);
    return &spare;
}

static unsigned __stdcall run_thread(void *argument)
{
    const tf_thread *thread = argument;
    thread->body(thread->user);
    return 0;
}

bool tf_thread_start(tf_thread *thread, void (*body)(void *user), void *user)
{
    *thread = (tf_thread){.body = body, .user = user};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    thread->handle = (void *)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void tf_thread_join(tf_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

/* ---- Files ----------------------------------------------------------------------------------- */

void *tf_file_read(const char *path, size_t most, size_t *bytes)
{
    wide_text wide;
    /* Sharing deletion lets a writer replace the file meanwhile. */
    HANDLE file = CreateFileW(widen(&wide, path), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    LARGE_INTEGER size;
    void *contents = NULL;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size) && size.QuadPart > 0 &&
        size.HighPart == 0 && size.LowPart <= most) {
        *bytes = size.LowPart;
        contents = malloc(*bytes);
        DWORD got = 0;
        if (contents && (!ReadFile(file, contents, size.LowPart, &got, NULL) || got != *bytes)) {
            free(contents);
            contents = NULL;
        }
    }
    CloseHandle(file);
    return contents;
}

static void make_parents(wchar_t *path)
{
    for (wchar_t *at = path; *at; at++)
        if (*at == L'/' || *at == L'\\') {
            const wchar_t separator = *at;
            *at = L'\0';
            CreateDirectoryW(path, NULL);
            *at = separator;
        }
}

static bool write_pieces(HANDLE file, const tf_bytes *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        DWORD written = 0;
        if (!WriteFile(file, pieces[i].data, (DWORD)pieces[i].count, &written, NULL) ||
            written != pieces[i].count)
            return false;
    }
    return true;
}

/* The file takes its folder's access rules, which under a user's profile are private. */
bool tf_file_replace(const char *path, const tf_bytes *pieces, size_t count)
{
    wide_text target;
    wide_text temporary;
    tf_text name = {0};
    tf_text_printf(&name, "%s.%lx", path, GetCurrentThreadId());
    widen(&temporary, name.failed ? "" : name.data);
    tf_text_free(&name);
    make_parents(temporary.units);
    HANDLE file = CreateFileW(temporary.units, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool written = write_pieces(file, pieces, count);
    if (CloseHandle(file) && written &&
        MoveFileExW(temporary.units, widen(&target, path), MOVEFILE_REPLACE_EXISTING))
        return true;
    DeleteFileW(temporary.units);
    return false;
}

bool tf_file_delete(const char *path)
{
    wide_text wide;
    return DeleteFileW(widen(&wide, path));
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

void tf_folder_visit(const char *folder, void (*visit)(void *user, tf_file_facts file), void *user)
{
    wide_text wide;
    tf_text pattern = {0};
    tf_text_printf(&pattern, "%s/*", folder);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(widen(&wide, pattern.failed ? "" : pattern.data), &entry);
    tf_text_free(&pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        const FILETIME time = entry.ftLastWriteTime;
        tf_text name = {0};
        if (!(entry.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) &&
            add_narrowed(&name, entry.cFileName) && !name.failed)
            visit(user, (tf_file_facts){name.data, joined(entry.nFileSizeHigh, entry.nFileSizeLow),
                                        (int64_t)joined(time.dwHighDateTime, time.dwLowDateTime)});
        tf_text_free(&name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

bool tf_user_cache_folder(tf_text *path)
{
    return tf_environment("LOCALAPPDATA", path);
}

bool tf_environment(const char *name, tf_text *value)
{
    wide_text wide_name;
    wide_text found;
    const DWORD length = GetEnvironmentVariableW(widen(&wide_name, name), found.units, PATH_UNITS);
    return length > 0 && length < PATH_UNITS && add_narrowed(value, found.units);
}

/* ---- Shared libraries ------------------------------------------------------------------------ */

void *tf_library_open(const char *name, bool only_if_loaded)
{
    HMODULE library = NULL;
    if (!GetModuleHandleExA(0, name, &library) && !only_if_loaded)
        library = LoadLibraryA(name);
    return library;
}

void *tf_library_symbol(void *library, const char *name)
{
    const FARPROC function = library ? GetProcAddress(library, name) : NULL;
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}
