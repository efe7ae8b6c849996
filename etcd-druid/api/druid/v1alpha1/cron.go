package v1alpha1

// CronSchedule is a cron line of five fields: minute, hour, day of the month, month and day of the
// week. A field is a comma-separated list of values, ranges (1-5) and *, each with an optional step
// (*/15). Months and weekdays may be given by name (jan, mon), and Sunday is both 0 and 7. In place
// of the fields there may be @hourly, @daily, @midnight, @weekly, @monthly, @yearly, @annually, or
// @every and a duration.
//
// +kubebuilder:validation:MaxLength=512
// +kubebuilder:validation:XValidation:rule=`self.contains('@') || (' ' + self).matches(r'^(\s+[^\s,]+(,[^\s,]+)*){5}\s*$')`,message="must be a cron line of five fields (minute, hour, day of month, month, day of week) with no empty list items, such as '0 */6 * * *'"
// +kubebuilder:validation:XValidation:rule=`!self.contains('@') || self.matches(r'^\s*@(hourly|daily|midnight|weekly|monthly|yearly|annually|every\s+([1-9][0-9]{0,5}[hms])([0-9]{1,5}[ms])*)\s*$')`,message="must be @hourly, @daily, @midnight, @weekly, @monthly, @yearly, @annually, or @every and a duration such as 6h"
// +kubebuilder:validation:XValidation:rule=`self.contains('@') || size(self.findAll(r'\S+')) != 5 || (' ' + self).matches(r'(?i)^\s*([\s,](\*|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/(0?[1-9]|[1-5][0-9]|60))?)+(\s+\S+){4}\s*$')`,message="the minute (first field) takes values from 0 to 59 and steps from 1 to 60"
// +kubebuilder:validation:XValidation:rule=`self.contains('@') || size(self.findAll(r'\S+')) != 5 || (' ' + self).matches(r'(?i)^(\s+\S+){1}\s*([\s,](\*|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/(0?[1-9]|1[0-9]|2[0-4]))?)+(\s+\S+){3}\s*$')`,message="the hour (second field) takes values from 0 to 23 and steps from 1 to 24"
// +kubebuilder:validation:XValidation:rule=`self.contains('@') || size(self.findAll(r'\S+')) != 5 || (' ' + self).matches(r'(?i)^(\s+\S+){2}\s*([\s,]([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/(0?[1-9]|[12][0-9]|3[01]))?)+(\s+\S+){2}\s*$')`,message="the day of the month (third field) takes values and steps from 1 to 31"
// +kubebuilder:validation:XValidation:rule=`self.contains('@') || size(self.findAll(r'\S+')) != 5 || (' ' + self).matches(r'(?i)^(\s+\S+){3}\s*([\s,](\*|(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/(0?[1-9]|1[0-2]))?)+(\s+\S+){1}\s*$')`,message="the month (fourth field) takes values from 1 to 12 or jan to dec, and steps from 1 to 12"
// +kubebuilder:validation:XValidation:rule=`self.contains('@') || size(self.findAll(r'\S+')) != 5 || (' ' + self).matches(r'(?i)^(\s+\S+){4}\s*([\s,]([*?]|(0?[0-7]|sun|mon|tue|wed|thu|fri|sat)(-(0?[0-7]|sun|mon|tue|wed|thu|fri|sat))?)(/(0?[1-7]))?)+\s*$')`,message="the day of the week (fifth field) takes values from 0 to 7 or sun to sat, and steps from 1 to 7"
type CronSchedule string
