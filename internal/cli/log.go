package cli

import (
	"io"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// NewLog returns a logger that writes JSON lines. A message that floods is thinned.
func NewLog(to io.Writer) *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime, config.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	core := zapcore.NewCore(zapcore.NewJSONEncoder(config), zapcore.Lock(zapcore.AddSync(to)), zap.InfoLevel)
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Minute, 200, 1000), zap.ErrorOutput(zapcore.AddSync(io.Discard)))
}
