// Package inner is an unmarked helper of a helper.
package inner

import "time"

func Millis() int64 { return now().UnixMilli() }

func now() time.Time { return time.Now() }
