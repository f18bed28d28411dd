// Package ledger is an unmarked helper package with state.
package ledger

type Book struct {
	balances map[string]int64
	journal  []string
}

func (b *Book) Credit(name string, amount int64) { b.balances[name] += amount }
func (b *Book) Balance(name string) int64        { return b.balances[name] }
func (b *Book) Record(name string)               { b.journal = append(b.journal, name) }

func (b *Book) Names() []string {
	var names []string
	for name := range b.balances {
		names = append(names, name)
	}
	return names
}
