//go:build sametick_nofixture

package game

import "errors"

func (*command) fixture([]string) error {
	return errors.New("this build has no fixture verb; build without the tag sametick_nofixture")
}
