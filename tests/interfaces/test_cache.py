from ted_addin import cache


def test_equal_content_is_computed_once_and_a_caller_cannot_alter_it():
    calls = []

    @cache.remembered
    def doubled(rows):
        calls.append(rows)
        return [rows, rows]

    doubled(["a" * 30, 1.0]).clear()
    assert doubled(["".join(["a"] * 30), 1.0]) == [["a" * 30, 1.0]] * 2
    doubled(["a" * 30, True])
    assert len(calls) == 2


def test_old_results_make_room_within_the_memory_bound():
    calls = []

    @cache.remembered
    def large(number):
        calls.append(number)
        return bytes(cache.MAX_BYTES // 4)

    for number in (1, 2, 3, 4, 4, 1):
        large(number)
    cache.clear()
    assert calls == [1, 2, 3, 4, 1]
