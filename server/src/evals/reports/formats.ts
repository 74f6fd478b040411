export const REPORT_FORMATS = ['json', 'csv', 'md', 'html', 'junit'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];
