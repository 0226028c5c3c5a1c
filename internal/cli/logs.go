package cli

import (
	"errors"
	"io"
	"log/slog"

	"github.com/spf13/pflag"

	"github.com/bursar/bursar/internal/config"
)

// logOptions are the flags of a server's log. The zero value is text, from info up.
type logOptions struct {
	level  slog.Level
	format string
}

func (o *logOptions) define(flags *pflag.FlagSet) {
	flags.Func("log-level", "the least that is logged: `debug|info|warn|error` (default info)", func(text string) error {
		if o.level.UnmarshalText([]byte(text)) != nil {
			return errors.New("it must be debug, info, warn or error")
		}
		return nil
	})
	flags.Func("log-format", "the form of the log: `text|json` (default text)", func(text string) (err error) {
		o.format, err = config.OneOf("text", "json")(text)
		return err
	})
}

func (o *logOptions) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: o.level}
	if o.format == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
