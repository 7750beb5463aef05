package main

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnInterruptEndsWorkThatIgnoresIt(t *testing.T) {
	for takes, want := range map[time.Duration]error{windDown / 2: errFaults, time.Hour: errInterrupted} {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			err := untilStopped(ctx, func() error {
				interrupt()
				time.Sleep(takes)
				return errFaults
			})
			if !errors.Is(err, want) {
				t.Errorf("work of %s: got %v, want %v", takes, err, want)
			}
			time.Sleep(takes)
		})
	}
}
