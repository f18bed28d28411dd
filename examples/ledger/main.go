// Command ledger is a replicated ledger in plain Go, with no engine. One line,
// the call to probe.Tick, puts it under detcheck:
//
//	detcheck ./examples/ledger
//
//detlint:sim
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sametick/sametick/detcheck/probe"
)

const (
	holders           = 16
	transfersPerBlock = 8
	blockInterval     = 6 * time.Second
)

var genesisTime = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

func main() {
	blocks := flag.Uint64("blocks", 300, "how many blocks to apply")
	seed := flag.Uint64("seed", 1, "seed of the transfers")
	flag.Parse()

	replicas := []*ledger{newLedger("east", genesis()), newLedger("west", genesis()), newLedger("north", genesis())}
	random := rand.New(rand.NewPCG(*seed, 0))
	for height := range *blocks {
		next := propose(height+1, random)
		for _, replica := range replicas {
			replica.apply(next)
		}
		probe.Tick(next.Height, replicas)
	}
	for _, replica := range replicas {
		fmt.Printf("%s: height %d, %d refused, treasury %v\n",
			replica.node, replica.Height, replica.Refused, replica.account(treasury).Balance)
	}
}

func genesis() map[string]int64 {
	balances := map[string]int64{}
	for i := range holders {
		balances[holder(i)] = 1_000_000
	}
	return balances
}

// propose stands in for consensus.
func propose(height uint64, random *rand.Rand) block {
	next := block{Height: height, Time: genesisTime.Add(time.Duration(height) * blockInterval)}
	for range transfersPerBlock {
		next.Transfers = append(next.Transfers, transfer{
			From:   holder(random.IntN(holders)),
			To:     holder(random.IntN(holders)),
			Amount: 1 + random.Int64N(120_000),
		})
	}
	return next
}

func holder(i int) string { return fmt.Sprintf("holder-%02d", i) }
