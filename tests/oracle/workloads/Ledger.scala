// Everyday Scala: case classes, matches, closures, traits, lazy values, non-local returns and the collections.

import scala.collection.mutable
import scala.util.Try

case class Entry(account: String, cents: Long, tags: List[String] = Nil)

sealed trait Rule
case object Always extends Rule
case class Above(cents: Long) extends Rule
case class Both(left: Rule, right: Rule) extends Rule

trait Journal {
  def note(entry: Entry): Unit
  def noteAll(entries: Entry*): Unit = entries.foreach(note)
}

object Archive extends Journal {
  var kept = Vector.empty[Entry]
  def note(entry: Entry): Unit = synchronized { kept :+= entry }
}

class Book(journal: Journal) {
  private val entries = mutable.ArrayBuffer.empty[Entry]
  lazy val accounts: Set[String] = entries.map(_.account).toSet

  def add(entry: => Entry): Unit = { entries += entry; journal.noteAll(entry, entry.copy(cents = 0)) }

  def matches(entry: Entry, rule: Rule): Boolean = (entry, rule) match {
    case (_, Always) => true
    case (Entry(_, cents, _), Above(limit)) => cents > limit
    case (_, Both(left, right)) => matches(entry, left) && matches(entry, right)
  }

  def total(rule: Rule): Long = {
    var sum = 0L
    for (entry <- entries if matches(entry, rule)) sum += entry.cents
    sum
  }

  def first(rule: Rule): Option[Entry] = {
    entries.foreach(entry => if (matches(entry, rule)) return Some(entry.copy()))
    None
  }

  def balances: Map[String, Long] = entries.groupBy(_.account).map { case (name, all) => name -> all.map(_.cents).sum }
  def running: Stream[Long] = entries.toStream.scanLeft(0L)(_ + _.cents)
  def describe: String = entries.zipWithIndex.map { case (entry, i) => f"$i%2d: $entry" }.mkString("\n")
}

object Ledger {
  private val Line = """(\w+) *[=:] *(.*)""".r

  def parse(line: String): Option[Entry] = for {
    Line(account, amount) <- Some(line)
    cents <- Try(amount.toLong).toOption
  } yield Entry(account, cents, List("parsed"))

  def shuffle(numbers: Seq[Int]): Int = {
    val queue = mutable.PriorityQueue(numbers: _*)
    val counts = mutable.HashMap.empty[Int, BigInt].withDefaultValue(BigInt(0))
    while (queue.nonEmpty) counts(queue.dequeue() % 7) += 1
    val sorted = scala.collection.immutable.TreeMap(counts.toSeq: _*)
    sorted.values.sum.toInt + numbers.sliding(2).collect { case Seq(a, b) if a < b => b - a }.size
  }

  def main(args: Array[String]): Unit = for (round <- 0 until 6) {
    val book = new Book(Archive)
    List("rent = 90000", "food: 1250", "gift = ?", "food = 7").flatMap(parse(_)).foreach(book.add(_))
    book.total(Both(Always, Above(1000)))
    book.first(Above(2000)).toRight("none").right.map(_.tags.reverse ::: List("first"))
    book.balances.toList.sortBy(_._2).partition(_._2 > 5000)
    book.running.drop(1).take(3).toArray.view.map(_ * 2).filter(_ > 0).force
    book.describe.split("\\W+").distinct.sorted.grouped(3).map(_.toSet).reduce(_ union _).diff(book.accounts)
    shuffle(Vector.tabulate(40)(i => 1000 + i * i % 37 + round).updated(3, 5000).patch(1, Seq(2000), 2))
  }
}
