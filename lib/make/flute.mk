# The pipeline as make rules: NAME.paint to NAME.obj, NAME.img and NAME-sim.core. A program's Makefile starts
# with `include $(FLUTEMK)`. docs/tools.md lists the variables. Names that start with `flute` are private.
ifndef flute_file

flute_space := $() $()
# Make's functions split a path at its spaces, so such a path is taken from the variable that named it.
flute_file := $(or $(realpath $(lastword $(MAKEFILE_LIST))),$(subst \$(flute_space),$(flute_space),$(FLUTEMK)))
flute_folder := $(subst /flute.mk|,,$(flute_file)|)
TESTMK ?= $(subst $(flute_space),\$(flute_space),$(flute_folder))/test.mk

# `fallback` has a `python`, which published Makefiles call and Debian does not have.
export PATH := $(subst /share/build|,,$(flute_folder)|)/bin:$(PATH):$(flute_folder)/fallback
SHELL := bash
.DELETE_ON_ERROR:

ARCH ?= sdr
MODE ?= sim
SIMFABRIC ?= simfabric
VIEWNAME ?= bench
flute_view_trace = $(if $(filter no,$(VIEWTRACE)),,trace=$*-trace.json)
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
NUMPY_PYTHON ?= $(call flute_quote,$(shell $(call flute_quote,$(flute_folder)/find-python)))

flute_special := ; & | < > ( ) ` $$ \ " ' * ? [ { ~ ! \#
flute_quote = $(if $(word 2,$1)$(strip $(foreach c,$(flute_special),$(findstring $c,$1))),'$(subst ','\'',$1)',$1)

# What the Makefile itself assigns is shell text. What comes from a row, the command line or the environment
# is one literal word, unless it is shell arithmetic.
flute_arithmetic := $$((%
flute_is_shell_text = $(filter file,$(origin $1))$(filter $(flute_arithmetic),$(firstword $($1)))
flute_set = set $1=$(if $(call flute_is_shell_text,$1),$(strip $($1)),$(call flute_quote,$($1)))
flute_unset = $(strip $(foreach name,$(PAINTVARS),$(if $($(name)),,$(name))))
flute_sets = $(foreach name,$(filter-out $(flute_unset),$(PAINTVARS)),$(call flute_set,$(name)))
flute_paint_terms = arch=$(ARCH) $(flute_sets) $(PAINTFLAGS)

# A .terms file changes only when a tool's terms do, so that new terms rebuild what the tool makes.
flute_record = terms=$$(printf '%s\n' $1); [[ -f $@ && $$(<$@) == "$$terms" ]] || echo "$$terms" > $@

%-paint.terms: flute-force
	@$(flute_before_paint)$(call flute_record,$(flute_paint_terms))

%-sim.terms: flute-force
	@$(call flute_record,$(SIMFABRIC) $(SIMFLAGS))

# Prints a command and runs it, so that the log has the command without the plumbing around it.
flute_shown = echo $(call flute_quote,$1); $1
flute_paint = paint source=$< image=$*.obj map=$*.map listing=$*-listing.json depend=$*.obj.d $(flute_paint_terms)

%.obj %.map %-listing.json: %.paint %-paint.terms
	@rm -f $*.obj $*.map $*-listing.json
	@set -o pipefail; $(call flute_shown,$(flute_paint)) 2>&1 | tee $*-paint.log

# Unlike cp, milink writes a whole file or none.
%.img: %.obj
	milink image=$< out=$@

%.elf: %.img
	mielf image=$< elf=$@

# A failed run leaves its log and core file to be read, but dated so that make never takes them as current.
%-sim.core %-sim.log %.elf-core: %.elf %-sim.terms
	@rm -f $*-sim.core $*-sim.log $*.elf-core
	@$(call flute_shown,$(SIMFABRIC) elf=$< core=$*.elf-core $(SIMFLAGS)) > $*-sim.log.part 2>&1; status=$$?; \
	  ((status == 0)) || { touch -c -t 197001020000 $*-sim.log.part $*.elf-core; \
	    ln $*.elf-core $*-sim.core 2>/dev/null; }; \
	  mv $*-sim.log.part $*-sim.log && cat $*-sim.log && exit $$status
	elfmi image=$*-sim.core elf=$*.elf-core

# A run that fails is the one most worth seeing, so only the lack of a core file stops this.
%-report.html: %.elf flute-force
	@rm -f $@ $*-view.core
	$(SIMFABRIC) elf=$< core=$*-view.core profile=$*-profile.json $(flute_view_trace) $(SIMFLAGS) \
	  $(VIEWFLAGS) || test -f $*-view.core
	fabview core=$*-view.core profile=$*-profile.json $(flute_view_trace) out=$@

flute_targets := .obj .map -listing.json .img .elf .elf-core -sim.core -sim.log -paint.terms -sim.terms
flute_by_products := .obj.d -paint.log -sim.log.part -view.core -profile.json -trace.json -report.html

# Make would delete the files in the middle of a chain of rules. These rules never leave a partial one.
.PRECIOUS: $(addprefix %,$(flute_targets))

# No rule of this file may become the default goal.
flute_goal := $(.DEFAULT_GOAL)
.PHONY: flute-force
flute-force:
include $(wildcard *.obj.d)

# Through VPATH, what was once built beside the sources would pass for what is still to be built here.
flute_programs := $(basename $(notdir $(wildcard $(addsuffix /*.paint,. $(subst :, ,$(VPATH))))))
flute_products = $(foreach ending,$1,$(addsuffix $(ending),$(flute_programs)))
flute_elsewhere = $(if $(wildcard $1),,$(wildcard $(addsuffix /$1,$(subst :, ,$(VPATH)))))
$(foreach file,$(call flute_products,$(flute_targets)),$(if $(call flute_elsewhere,$(file)),$(file))): flute-force
.DEFAULT_GOAL := $(flute_goal)

endif
