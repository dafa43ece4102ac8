#!/bin/sh
exec shop "$@"
