package game

import "errors"

func (c *command) fixture([]string) error { return errors.New("this build has no fixture verb") }
