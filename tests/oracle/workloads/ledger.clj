;; Everyday Clojure: records, protocols, multimethods, closures, lazy sequences, transducers, transients and atoms.
(ns ledger
  (:require [clojure.set :as set]
            [clojure.string :as string]
            [clojure.walk :as walk])
  (:gen-class))

(defrecord Entry [account cents tags])

(defprotocol Journal
  (note [journal entry]))

(def archive (atom []))

(defmulti matches? (fn [_ [kind]] kind))
(defmethod matches? :above [entry [_ limit]] (> (:cents entry) limit))
(defmethod matches? :both [entry [_ & rules]] (every? (partial matches? entry) rules))

(defn parse [line]
  (when-let [[_ account amount] (re-matches #"(\w+) *[=:] *(.*)" line)]
    (try (->Entry account (Long/parseLong amount) #{:parsed})
         (catch NumberFormatException _ nil))))

(defn total [entries rule]
  (transduce (comp (filter #(matches? % rule)) (map :cents)) + entries))

(defn balances [entries]
  (persistent! (reduce (fn [sums {:keys [account cents]}] (assoc! sums account (+ cents (get sums account 0))))
                       (transient {}) entries)))

(defn checksum [^String text]
  (let [sums (long-array 4)
        builder (StringBuilder.)]
    (locking builder
      (dotimes [i (.length text)]
        (aset sums (rem i 4) (+ i (aget sums (rem i 4))))
        (.append builder (.charAt text i))))
    (+ (.length builder) (aget sums 0))))

(defn -main []
  (dotimes [round 6]
    (let [journal (reify Journal (note [_ entry] (swap! archive conj (update entry :tags conj round))))
          entries (keep parse ["rent = 90000" "food: 1250" "gift = ?" "food = 7"])]
      (run! #(note journal %) entries)
      (total entries [:both [:above 10] [:above 1000]])
      (into (sorted-map) (set/map-invert (balances entries)))
      (doall (for [[a b] (partition 2 1 (reductions + (map :cents entries))) :when (< a b)] (/ b a)))
      (checksum (string/join "\n" (map pr-str (sort-by :cents entries))))
      (walk/postwalk #(if (keyword? %) (name %) %) (group-by :account @archive))
      (frequencies (take 60 (iterate #(mod (* 31 %) 1009) (inc round))))
      (force (delay (try (throw (ex-info "late" {:round round})) (catch Exception e (ex-data e))))))))
