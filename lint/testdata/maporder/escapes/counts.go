package escapes

func (w *world) healsOnlySome(limit int) {
	n := 0
	for _, u := range w.units { // want `can stop early, having changed u.hp`
		u.hp++
		if n++; n == limit {
			break
		}
	}
}

func cappedOrStopped(m map[string]int, limit int) (n int) {
	for _, v := range m { // want `can stop early, having changed n`
		if v < 0 {
			break
		}
		if n++; n == limit {
			break
		}
	}
	return n
}

func cappedBySize(m map[string]int) (n int) {
	for _, v := range m { // want `changes n`
		if n++; n >= v {
			break
		}
	}
	return n
}

func firstToMostVotes(votes map[string]int) (most, winner int) {
	tally := map[int]int{}
	for _, v := range votes { // want "maporder"
		tally[v]++
		if tally[v] > most {
			most, winner = tally[v], v
		}
	}
	return most, winner
}

func highestBalance(payments map[string]int) (highest int) {
	balance := 0
	for _, amount := range payments { // want `changes balance`
		balance += amount
		highest = max(highest, balance)
	}
	return highest
}
