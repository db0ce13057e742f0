// Everyday Kotlin: data and sealed classes, inline and real lambdas, defaults, delegates, sequences and coroutines.

data class Entry(val account: String, val cents: Long, val tags: List<String> = emptyList())

sealed class Rule {
    object Any : Rule()
    class Above(val cents: Long) : Rule()
    class Both(val left: Rule, val right: Rule) : Rule()
}

interface Journal {
    fun note(entry: Entry)
    fun noteAll(vararg entries: Entry) = entries.forEach { note(it) }
}

object Archive : Journal {
    val kept = ArrayList<Entry>()
    override fun note(entry: Entry) { kept += entry }
}

class Ledger(journal: Journal) : Journal by journal {
    private val entries = mutableListOf<Entry>()
    private val listeners = mutableListOf<(Entry) -> Unit>()
    val accounts by lazy { entries.map { it.account }.toSortedSet() }

    fun listen(listener: (Entry) -> Unit) = apply { listeners.add(listener) }

    fun book(account: String, cents: Long = 100, vararg tags: String): Entry =
        Entry(account, cents, tags.toList()).also { entry ->
            entries.add(entry)
            listeners.forEach { it(entry) }
        }

    fun total(rule: Rule): Long {
        var sum = 0L
        entries.asSequence().filter { it matches rule }.forEach { sum += it.cents }
        return sum
    }

    fun balances() = entries.groupBy(Entry::account).mapValues { (_, booked) -> booked.map { it.cents }.sum() }

    fun running() = sequence {
        var balance = 0L
        for ((account, cents) in entries) {
            balance += cents
            yield(account to balance)
        }
    }

    fun describe() = buildString {
        for ((index, entry) in entries.withIndex()) append("$index: ${entry.copy(cents = -entry.cents)}\n")
    }
}

infix fun Entry.matches(rule: Rule): Boolean = when (rule) {
    Rule.Any -> true
    is Rule.Above -> cents > rule.cents
    is Rule.Both -> this matches rule.left && this matches rule.right
}

fun parse(line: String): Entry? {
    val (account, amount) = line.split('=', ':').map(String::trim)
    return Entry(account, try { amount.toLong() } catch (e: NumberFormatException) { return null })
}

fun spread(numbers: List<Int>): Int {
    val (small, large) = numbers.partition { it < 1500 }
    val bounds = Pair(small.min() ?: 0, large.max() ?: 0)
    return (bounds.first..bounds.second step 7).count() + numbers.windowed(2).zip(numbers.chunked(2)).size
}

fun words(text: String) =
    Regex("\\w+").findAll(text).map { it.value.toLowerCase() }.distinct().sortedBy { it.length }.joinToString()

fun main() {
    repeat(6) { round ->
        val ledger = Ledger(Archive).listen { Archive.note(it.copy(tags = it.tags + "seen")) }
        listOf("rent = 90000", "food: 1250", "gift = ?").mapNotNull(::parse).forEach { ledger.book(it.account, it.cents, "a") }
        ledger.book("tip")
        ledger.noteAll(Entry("memo", 1))
        ledger.total(Rule.Both(Rule.Any, Rule.Above(1000)))
        ledger.balances().toList().sortedWith(compareBy({ it.second }, { it.first })).associate { it }.toSortedMap()
        ledger.running().drop(1).take(2).flatMap { sequenceOf(it, it) }.zipWithNext().toList()
        words(ledger.describe().trimIndent().replace("Entry", "line").lines().reversed().toString())
        spread(List(9) { 1000 + it * 150 + round })
        ledger.accounts.union(setOf("cash")).minus("tip").groupingBy { it.first() }.eachCount()
        runCatching { require(round < 3) { "round $round" } }.recover { }
    }
}
